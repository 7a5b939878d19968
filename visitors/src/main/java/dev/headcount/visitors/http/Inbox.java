package dev.headcount.visitors.http;

import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.store.Hits;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Stores posted events. Posts that arrive during a commit share the next one, and its flush. */
final class Inbox {
  private final VisitorStore store;
  private final Queue<Post> waiting = new ConcurrentLinkedQueue<>();

  private static final class Post {
    final List<Event> events;
    boolean isStored;

    Post(List<Event> events) {
      this.events = events;
    }
  }

  Inbox(VisitorStore store) {
    this.store = store;
  }

  /** The zone of a time that names none. */
  ZoneId zone() {
    return store.zone();
  }

  /** Returns once all these events are on the disk, or throws having stored none. */
  void accept(List<Event> events) throws IOException {
    var post = new Post(events);
    waiting.add(post);
    synchronized (this) {
      if (!post.isStored && waiting.contains(post)) {
        storeWaiting();
      }
      if (!post.isStored) {
        store(List.of(post));
      }
    }
  }

  private void storeWaiting() throws IOException {
    List<Post> posts = new ArrayList<>();
    for (Post post = waiting.poll(); post != null; post = waiting.poll()) {
      posts.add(post);
    }
    try {
      store(posts);
    } catch (InvalidRequestException refused) {
      // Each post is now tried alone, so that the refusal reaches the one that caused it.
    }
  }

  private void store(List<Post> posts) throws IOException {
    Hits hits = store.newHits();
    posts.forEach(post -> post.events.forEach(event -> event.addTo(hits)));
    store.add(hits);
    posts.forEach(post -> post.isStored = true);
  }
}
