package dev.headcount.input.log;

import dev.headcount.input.Client;
import dev.headcount.input.log.ClientAddress.Kind;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** From which peers a log's X-Forwarded-For is believed. Anyone can send that header. */
enum ProxyTrust {
  NOBODY,
  /** Private addresses, which are the site's own proxies. */
  OWN_PROXIES,
  /** Public ones too, since the site is behind a CDN. */
  EVERYONE;

  static ProxyTrust of(Client given) {
    return given == Client.PEER ? NOBODY : EVERYONE;
  }

  /** What some requests show about a log's headers. */
  static final class Evidence {
    /**
     * So many peers may send the header, or so many servers may stand behind one, by themselves.
     */
    static final int FEW = 2;

    private static final int SMALL_POOL = 4;

    /**
     * Of clients that connect directly, about one in this many comes through a proxy of its own.
     */
    private static final int DIRECT_CLIENTS_A_PROXY = 10;

    /** So many peers, or else so many lines, are enough to judge a log that is being written. */
    private static final int ENOUGH_PEERS = 10;

    private static final int ENOUGH_LINES = 200;

    private final boolean isUnnamed;
    private final Set<String> peers = new HashSet<>();
    private final Set<String> named = new HashSet<>();
    private final Set<String> namers = new HashSet<>();

    // The public peers that do and do not name a public client, and their lines.
    private final Set<String> proxies = new HashSet<>();
    private final Set<String> direct = new HashSet<>();
    private int proxiedLines;
    private int directLines;

    private int linesWithPort;
    private int linesWithHeader;
    private int lines;

    /** Whether a private peer has named a public client, which hardly any other field does. */
    private boolean hasOwnProxy;

    /** Whether some line's client depends on the verdict. */
    private boolean isDisputed;

    /** Says whether the field may be something else, such as the upstream server. */
    Evidence(boolean isUnnamed) {
      this.isUnnamed = isUnnamed;
    }

    /** Takes the latest request. */
    void add(Requests requests) {
      if (!requests.hasPeer) {
        return;
      }
      String peer = requests.peer.text();
      Address header = requests.another(true);
      boolean isFromPrivate = requests.peer.kind() == Kind.PRIVATE;
      peers.add(peer);
      lines++;
      if (header != null) {
        boolean hasOddPort = isUnnamed && header.hasPort();
        boolean isPublic = header.kind() == Kind.PUBLIC;
        hasOwnProxy |= isFromPrivate && isPublic && !hasOddPort;
        isDisputed |=
            isPublic ? !isFromPrivate || hasOddPort : isUnnamed && isFromPrivate && !hasOddPort;
        named.add(header.text());
        namers.add(peer);
        linesWithHeader++;
        linesWithPort += header.hasPort() ? 1 : 0;
      }
      if (!isFromPrivate) {
        boolean isProxied = header != null && header.kind() == Kind.PUBLIC;
        (isProxied ? proxies : direct).add(peer);
        proxiedLines += isProxied ? 1 : 0;
        directLines += isProxied ? 0 : 1;
      }
    }

    /** Whether any request had a header. */
    boolean exists() {
      return linesWithHeader > 0;
    }

    /** Whether more lines may well change the verdict. */
    boolean isEarly() {
      return peers.size() < ENOUGH_PEERS && lines < ENOUGH_LINES;
    }

    boolean isDisputed() {
      return isDisputed;
    }

    /** How many clients the field names, if it looks like a list of clients; or else 0. */
    int clients() {
      return verdict() != NOBODY && (hasOwnProxy || named.size() > namers.size())
          ? named.size()
          : 0;
    }

    /** Null if the requests leave it open. */
    @Nullable ProxyTrust verdict() {
      if (isUnnamed && 2 * linesWithPort > linesWithHeader) {
        // Many values behind few peers are no servers. Azure's gateway logs clients' ports.
        return named.size() > SMALL_POOL * (1 + namers.size()) ? null : NOBODY;
      }
      if (isUnnamed && named.size() == 1 && namers.size() > 1) {
        return NOBODY;
      }
      if (isUnnamed && named.size() <= SMALL_POOL && namers.size() > SMALL_POOL * named.size()) {
        // A few values behind many peers are a pool of servers, or else a CDN's few visitors.
        return proxies.isEmpty() ? NOBODY : null;
      }
      if (proxies.size() > direct.size()) {
        return EVERYONE;
      }
      // A few peers with most of the lines are a load balancer, or one client that poses as many.
      boolean isException =
          proxiedLines <= directLines
              && proxies.size() <= Math.max(FEW, direct.size() / DIRECT_CLIENTS_A_PROXY);
      return isException ? OWN_PROXIES : null;
    }
  }
}
