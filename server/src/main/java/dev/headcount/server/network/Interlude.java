package dev.headcount.server.network;

import dev.headcount.server.command.Engine;
import dev.headcount.server.command.Session;
import dev.headcount.server.protocol.ByteQueue;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.RequestParser;
import io.netty.channel.Channel;
import io.netty.channel.IoEvent;
import io.netty.channel.IoHandle;
import io.netty.channel.epoll.EpollIoEvent;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.nio.AbstractNioChannel.NioUnsafe;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A pause in a long script, in which other clients can connect, log in and send {@code SCRIPT
 * KILL}. The script holds the loop's thread, and the loop cannot be entered twice, so each socket
 * is read in turn. All other requests wait in their connection's input.
 */
final class Interlude {
  /** No request that may run is longer. */
  static final int MAX_REQUEST_BYTES = 4 << 10;

  private final Engine engine;
  private @Nullable Channel listener;
  private boolean isUnderWay;

  Interlude(Engine engine) {
    this.engine = engine;
  }

  void acceptFrom(Channel listener) {
    this.listener = listener;
  }

  boolean isUnderWay() {
    return isUnderWay;
  }

  void hearAllBut(Session running) {
    isUnderWay = true;
    try {
      read(Objects.requireNonNull(listener));
      for (Session session : List.copyOf(engine.sessions())) {
        if (!session.equals(running) && session.client() instanceof Connection connection) {
          connection.hearAside();
        }
      }
    } finally {
      isUnderWay = false;
    }
  }

  /** Runs the first request of an input if it may run now, and returns whether it did. */
  boolean runFirst(Session session, ByteQueue input) {
    // Parsing an inline command changes its bytes.
    var copy = new ByteQueue(engine.clientMemory());
    if (!copy.append(input.array(), input.head(), Math.min(input.size(), MAX_REQUEST_BYTES))) {
      return false;
    }
    try {
      var parser = new RequestParser();
      int length = parser.parse(copy, session.isAuthenticated());
      boolean hasRun =
          length > 0
              && parser.request().count() > 0
              && engine.executeAside(session, parser.request());
      input.skip(hasRun ? length : 0);
      return hasRun;
    } catch (ErrorReply e) {
      // The connection finds the same fault after the script.
      return false;
    } finally {
      copy.release();
    }
  }

  /** Does what the loop does for a socket that is ready. One that is not gives nothing. */
  @SuppressWarnings("NullAway") // Netty's channels do not use the registration.
  static void read(Channel channel) {
    if (!channel.isActive()) {
      return;
    }
    if (channel.unsafe() instanceof NioUnsafe nio) {
      nio.read();
    } else {
      IoEvent readable = (EpollIoEvent) () -> EpollIoOps.EPOLLIN;
      ((IoHandle) channel.unsafe()).handle(null, readable);
    }
  }
}
