import java.net.URI;
import java.util.List;
import redis.clients.jedis.RedisClient;

/** Decides which URLs a crawler fetches. The arguments are the server's URL, then the links. */
public class Frontier {
  static final int PAGES_PER_HOST = 3;

  public static void main(String[] args) {
    try (var server = RedisClient.create(args[0])) {
      if (!server.exists("crawl:hosts")) {
        server.cmsInitByProb("crawl:hosts", 0.00001, 0.01);
      }
      if (!server.exists("crawl:seen")) {
        server.bfReserve("crawl:seen", 0.0001, 1_000_000);
      }
      for (String url : List.of(args).subList(1, args.length)) {
        System.out.println(decide(server, url) + " " + url);
      }
      System.out.println(server.pfcount("crawl:urls") + " distinct URLs so far");
    }
  }

  static String decide(RedisClient server, String url) {
    server.pfadd("crawl:urls", url);
    // Of all the workers that find a URL, at most one is told that it is new.
    if (!server.bfAdd("crawl:seen", url)) {
      return "seen";
    }
    long pages = server.cmsIncrBy("crawl:hosts", URI.create(url).getHost(), 1);
    return pages <= PAGES_PER_HOST ? "fetch" : "over-budget";
  }
}
