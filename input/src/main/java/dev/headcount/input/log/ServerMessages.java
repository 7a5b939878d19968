package dev.headcount.input.log;

import java.util.regex.Pattern;

/** The lines that servers and their tools write among the requests, and that are no requests. */
final class ServerMessages {
  /** Each is known by its start, which may stand behind a prefix. */
  private static final int START_LENGTH = 300;

  private static final Pattern KINDS =
      Pattern.compile(
          String.join(
              "|",
              // nginx's error log, and the scripts that start its container
              "\\d{4}/\\d\\d/\\d\\d \\d\\d:\\d\\d:\\d\\d \\[[a-z]+] ",
              "/docker-entrypoint\\.sh: |\\d\\d-[-\\w]+\\.sh: |Attaching to ",
              // Apache's error log
              "\\[\\w{3} \\w{3} \\d\\d [\\d:.]+ \\d{4}] \\[|AH\\d{5}: ",
              // Kubernetes' controllers, and Traefik
              "\\b[IWE]\\d{4} \\d\\d:\\d\\d:\\d\\d\\.|\" level=[a-z]+ msg=|[ m](DBG|INF|WRN|ERR)(\\e\\[0m)? ",
              "Stats collection is|Help us improve|doc\\.traefik\\.io|^\\e\\[0m",
              // HAProxy's failed handshakes and news of its servers
              "\\d] \\S+/\\S+: [A-Z]|\\b(Proxy|Server|backend) \\S+ (started|stopped|is |has )",
              "\\[(NOTICE|WARNING|ALERT)] ",
              // ingress-nginx's banner
              "-{20}$|NGINX Ingress controller|(Release|Build|Repository|nginx version): ",
              // Caddy's own messages
              "\\{\"level\":\"\\w+\",\"ts\":[\\d.]+,(?!\"logger\":\"http\\.log\\.access|\"request\"|\"msg\":\"handled)",
              "^\\d{4}/\\S+ \\S+\t\\S+\t(?!http\\.log\\.access)",
              // What S3 does by itself, with no request
              "] \\S+ \\S+ \\S+ (S3|BATCH|REST\\.COPY)\\.[.\\w]+ \\S+ (-|\"-\") ",
              // Rotation and syslog
              "logfile turned over|^-- (Logs|Journal) begin|^-- Boot "));

  private ServerMessages() {}

  static boolean is(String line) {
    return KINDS.matcher(line).region(0, Math.min(line.length(), START_LENGTH)).find();
  }
}
