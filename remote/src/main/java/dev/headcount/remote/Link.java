package dev.headcount.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** One pipelined connection. Whatever fails becomes an IOException that names the server. */
final class Link implements Closeable {
  static final String CLUSTER_NODE = "this is one node of a Redis Cluster, which is not supported";

  private static final int CONNECT_SECONDS = 10;
  private static final int REPLY_SECONDS = 60;

  private final RedisUrl url;
  private final int replySeconds;
  private final Connection connection;
  private boolean hasReplied;
  private int unanswered;
  private int database;

  Link(RedisUrl url) throws IOException {
    this(url, REPLY_SECONDS);
  }

  Link(RedisUrl url, int replySeconds) throws IOException {
    this.url = url;
    this.replySeconds = replySeconds;
    DefaultJedisClientConfig settings = settings();
    try {
      var sockets =
          new DefaultJedisSocketFactory(new HostAndPort(url.host(), url.port()), settings);
      connection =
          new Connection(
              () -> new WatchedSocket(sockets.createSocket(), 1000 * replySeconds), settings);
    } catch (JedisException e) {
      throw failure(e);
    }
    try {
      logIn();
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** Jedis would do this, but it takes a password as text. */
  private void logIn() throws IOException {
    byte[] user = url.user();
    byte[] password = url.password();
    if (user != null && password != null) {
      call(Command.AUTH, user, password).check();
    } else if (password != null) {
      call(Command.AUTH, (Object) password).check();
    }
  }

  /** Sends nothing while it stays in database 0, since many hosted services have no SELECT. */
  void select(int wanted) throws IOException {
    if (wanted != database) {
      call(Command.SELECT, wanted).check();
      database = wanted;
    }
  }

  /** Selects a database, and returns false if the server has none of that number. */
  boolean trySelect(int wanted) throws IOException {
    Reply reply = call(Command.SELECT, wanted);
    if (reply.isError("ERR .*")) {
      return false;
    }
    reply.check();
    database = wanted;
    return true;
  }

  RedisUrl url() {
    return url;
  }

  /** Queues a command, whose arguments are bytes, text and numbers. */
  void send(Command command, Object... arguments) throws IOException {
    // Jedis would connect again, without the login and in database 0.
    if (!connection.isConnected()) {
      throw new IOException(url + ": the connection is closed");
    }
    try {
      connection.sendCommand(new CommandArguments(command).addObjects(arguments));
      unanswered++;
    } catch (JedisException e) {
      throw failure(e);
    }
  }

  /** The replies to all that was queued, in order. */
  List<Reply> replies() throws IOException {
    try {
      int count = unanswered;
      unanswered = 0;
      List<Object> values = connection.getMany(count);
      hasReplied |= count > 0;
      return values.stream().map(value -> new Reply(this, value)).toList();
    } catch (JedisException e) {
      throw failure(e);
    }
  }

  /** Waits for all that was queued, and fails if any of it did. */
  void confirm() throws IOException {
    for (Reply reply : replies()) {
      reply.check();
    }
  }

  Reply call(Command command, Object... arguments) throws IOException {
    send(command, arguments);
    return replies().get(0);
  }

  @Override
  public void close() throws IOException {
    connection.forceDisconnect();
  }

  /** Has no cause attached: a server that does not know AUTH quotes the password in its error. */
  IOException failure(JedisException e) {
    return new IOException(url + ": " + reason(e));
  }

  private String reason(JedisException e) {
    if (e instanceof JedisRedirectionException) {
      return CLUSTER_NODE;
    }
    if (e instanceof JedisDataException) {
      String message = String.valueOf(e.getMessage());
      if (message.contains("unknown command") && message.contains("AUTH")) {
        return "the server takes no password";
      }
      return message.startsWith("NOAUTH")
          ? "the server needs a password, as in redis://:PASSWORD@host"
          : message;
    }
    // Jedis attaches the failure of each address that it has tried.
    boolean wasConnecting = e.getSuppressed().length > 0;
    Throwable cause = wasConnecting ? e.getSuppressed()[0] : e.getCause();
    if (cause instanceof UnknownHostException) {
      return "unknown host";
    }
    if (cause instanceof SSLException) {
      return "TLS failed: " + cause.getMessage();
    }
    boolean isTimeout = cause instanceof SocketTimeoutException;
    if (isTimeout && wasConnecting) {
      return "no connection within " + CONNECT_SECONDS + " s";
    }
    String message =
        isTimeout
            ? "no reply within " + replySeconds + " s"
            : String.valueOf((cause == null ? e : cause).getMessage());
    boolean mayBeWrongScheme =
        !hasReplied && (isTimeout || message.contains("reset") || cause == null);
    return mayBeWrongScheme
        ? message + (url.usesTls() ? " (without TLS, use redis://)" : " (for TLS, use rediss://)")
        : message;
  }

  @SuppressWarnings("deprecation") // The newer SslOptions takes key stores, but no PEM.
  private DefaultJedisClientConfig settings() throws IOException {
    return DefaultJedisClientConfig.builder()
        .serverDefaultProtocol()
        .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
        .connectionTimeoutMillis(1000 * CONNECT_SECONDS)
        .socketTimeoutMillis(1000 * replySeconds)
        .ssl(url.usesTls())
        .sslSocketFactory(trusting(url.trustedCertificates()))
        .build();
  }

  private @Nullable SSLSocketFactory trusting(@Nullable String pem) throws IOException {
    if (pem == null) {
      return null;
    }
    try {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      var in = new ByteArrayInputStream(pem.getBytes(UTF_8));
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        trusted.setCertificateEntry("trusted-" + trusted.size(), one);
      }
      if (trusted.size() == 0) {
        throw new CertificateException("none found");
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IOException(url + ": cannot read the PEM certificates: " + e.getMessage(), e);
    }
  }
}
