package dev.headcount.visitors.http;

import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.store.Hits;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Stores posted events. Posts that arrive during a commit share the next one, and its flush. */
final class Inbox {
  private final VisitorStore store;
  private final Clock clock;
  private final LongAdder accepted = new LongAdder();
  private final BlockingQueue<Post> waiting = new LinkedBlockingQueue<>();

  /** One thread, which ends when it has been idle for a second. */
  private final Executor committer =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          task -> new Thread(task, "inbox"));

  private record Post(List<Event> events, CompletableFuture<Integer> stored) {}

  Inbox(VisitorStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  long acceptedEvents() {
    return accepted.sum();
  }

  /**
   * The answer comes once all the body's events are on the disk, or none has been stored. Those of
   * days that the retention has deleted are left out.
   */
  CompletableFuture<Answer> post(byte[] body) {
    var stored = new CompletableFuture<Integer>();
    try {
      waiting.add(new Post(EventParser.parse(body, store.zone(), clock.instant()), stored));
      committer.execute(this::storeWaiting);
    } catch (IOException | RuntimeException e) {
      stored.completeExceptionally(e);
    }
    return stored.handle(
        (events, failure) -> failure == null ? Answer.stored(events) : Answer.of(failure));
  }

  private void storeWaiting() {
    List<Post> posts = new ArrayList<>();
    if (waiting.drainTo(posts) > 0) {
      store(posts);
    }
  }

  private void store(List<Post> posts) {
    try {
      long firstSecond = store.firstSecond();
      posts.forEach(post -> post.events.removeIf(event -> event.epochSecond() < firstSecond));
      Hits hits = store.newHits();
      posts.forEach(post -> post.events.forEach(event -> event.addTo(hits)));
      store.add(hits);
      for (Post post : posts) {
        accepted.add(post.events.size());
        post.stored.complete(post.events.size());
      }
    } catch (IOException | RuntimeException | Error e) {
      if (e instanceof InvalidRequestException && posts.size() > 1) {
        // Each post is now tried alone, so that the refusal reaches the one that caused it.
        posts.forEach(post -> store(List.of(post)));
      } else {
        posts.forEach(post -> post.stored.completeExceptionally(e));
      }
    }
  }
}
