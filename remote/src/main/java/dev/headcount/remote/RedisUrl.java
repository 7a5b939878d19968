package dev.headcount.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.net.URLDecoder;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a Redis-protocol server is and how to get in: {@code
 * redis[s]://[[user]:password@]host[:port][/database]}. The scheme may also be {@code valkey[s]},
 * and the database {@code ?db=number}.
 *
 * <p>Neither {@link #toString} nor any error shows the password.
 */
public final class RedisUrl implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int DEFAULT_PORT = 6379;
  private static final int MAX_PORT = 65535;
  private static final int NO_DATABASE = -1;

  /** The login runs to the last {@code @}, so only a password's {@code %} needs escaping. */
  private static final Pattern FORM =
      Pattern.compile(
          "(?:redis|valkey)(?<tls>s)?://(?:(?:(?<user>[^:]*):)?(?<password>.*)@)?"
              + "(?<host>\\[[0-9a-f:.]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?"
              + "(?:/(?<database>\\d{1,9})?)?(?:\\?db=(?<query>\\d{1,9}))?",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private record Place(boolean usesTls, String host, int port, int database)
      implements Serializable {}

  private final Place place;
  private final byte @Nullable [] user;
  private final byte @Nullable [] password;
  private final @Nullable String trustedCertificates;

  private RedisUrl(
      Place place,
      byte @Nullable [] user,
      byte @Nullable [] password,
      @Nullable String trustedCertificates) {
    this.place = place;
    this.user = user;
    this.password = password;
    this.trustedCertificates = trustedCertificates;
  }

  /**
   * Reads a URL. As for {@code redis-cli}, a login without a colon is a password.
   *
   * @throws IllegalArgumentException if it is malformed; the message does not repeat it
   */
  public static RedisUrl parse(String url) {
    Matcher parts = FORM.matcher(url.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "a server's URL looks like redis://[user:password@]host[:port][/database],"
              + " or rediss://... for TLS");
    }
    int port = number(parts.group("port"), DEFAULT_PORT);
    if (port == 0 || port > MAX_PORT) {
      throw new IllegalArgumentException("a URL's port must be from 1 to " + MAX_PORT);
    }
    int database = number(parts.group("database"), number(parts.group("query"), NO_DATABASE));
    if (database != number(parts.group("query"), database)) {
      throw new IllegalArgumentException(
          "a URL names two databases; keep /database or ?db=, but not both");
    }
    var place = new Place(parts.group("tls") != null, parts.group("host"), port, database);
    return new RedisUrl(place, decode(parts.group("user")), decode(parts.group("password")), null);
  }

  /** This URL with a password that was kept out of its text. */
  public RedisUrl withPassword(String password) {
    return withPassword(password.getBytes(UTF_8));
  }

  /** The same for a password that need not be text. */
  public RedisUrl withPassword(byte[] password) {
    return new RedisUrl(place, user, password.clone(), trustedCertificates);
  }

  /**
   * This URL, trusting these PEM certificates in place of the JDK's authorities.
   *
   * @throws IllegalArgumentException if the URL is not {@code rediss://}
   */
  public RedisUrl trusting(String pemCertificates) {
    if (!usesTls()) {
      throw new IllegalArgumentException("a certificate needs a rediss:// URL, not " + this);
    }
    return new RedisUrl(place, user, password, pemCertificates);
  }

  /** The database that the URL names, if it names one. */
  public OptionalInt database() {
    return place.database == NO_DATABASE ? OptionalInt.empty() : OptionalInt.of(place.database);
  }

  /** Whether it is {@code rediss://}. */
  public boolean usesTls() {
    return place.usesTls;
  }

  /** Whether it carries a password. */
  public boolean hasPassword() {
    return password != null;
  }

  /** The URL without its login. */
  @Override
  public String toString() {
    return (usesTls() ? "rediss://" : "redis://")
        + place.host
        + ":"
        + place.port
        + (place.database == NO_DATABASE ? "" : "/" + place.database);
  }

  /** A name or an address, without brackets. */
  public String host() {
    return place.host.startsWith("[")
        ? place.host.substring(1, place.host.length() - 1)
        : place.host;
  }

  public int port() {
    return place.port;
  }

  public byte @Nullable [] user() {
    return user == null ? null : user.clone();
  }

  public byte @Nullable [] password() {
    return password == null ? null : password.clone();
  }

  /** In PEM, or null for Java's own authorities. */
  @Nullable String trustedCertificates() {
    return trustedCertificates;
  }

  private static int number(@Nullable String digits, int otherwise) {
    return digits == null ? otherwise : Integer.parseInt(digits);
  }

  @SuppressWarnings("UnusedException") // The cause quotes the password.
  private static byte @Nullable [] decode(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return null;
    }
    try {
      // Latin-1 has a character for every byte, so an escape such as %FF survives.
      String bytes = new String(text.replace("+", "%2B").getBytes(UTF_8), ISO_8859_1);
      return URLDecoder.decode(bytes, ISO_8859_1).getBytes(ISO_8859_1);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("write a % in a URL's user or password as %25");
    }
  }
}
