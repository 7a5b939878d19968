package dev.headcount.visitors.ingest;

import dev.headcount.visitors.store.Bookmark;
import dev.headcount.visitors.store.Transaction;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Where the uncounted part of some content begins.
 *
 * <p>Content that starts with all the bytes of a bookmark has grown, and goes on from there.
 * Content that a bookmark's bytes start with is an older copy, and has nothing new. Any other is
 * new from its first byte, even if it shares some lines with another host's file.
 */
final class Place {
  private static final int BUFFER_BYTES = 1 << 16;

  private final long id;
  private final long head;
  private final Fingerprint print;

  /** The store's bookmarks with this head, as this place last saw or left them. */
  private List<Bookmark> known;

  /** Another reader has counted some of the content meanwhile, or another file has its name. */
  static final class StaleException extends IOException {
    private static final long serialVersionUID = 1;
  }

  private Place(long id, long head, Fingerprint print, List<Bookmark> known) {
    this.id = id;
    this.head = head;
    this.print = print;
    this.known = known;
  }

  /** Reads as much as it takes to recognise the content; empty if all of it has been counted. */
  static Optional<Place> find(Content content, VisitorStore store) throws IOException {
    long head = content.head();
    List<Bookmark> known = store.bookmarks(head);
    var print = new Fingerprint();
    byte[] buffer = new byte[BUFFER_BYTES];
    Bookmark longest = null;
    try (InputStream in = content.open()) {
      for (Bookmark mark : shortestFirst(known)) {
        if (!print.readUpTo(mark, in, buffer)) {
          return Optional.empty();
        }
        longest = print.isAt(mark) ? mark : longest;
      }
      if (longest == null) {
        long id = ThreadLocalRandom.current().nextLong();
        return Optional.of(new Place(id, head, new Fingerprint(), known));
      }
      if (print.isAt(longest)) {
        return new Place(longest.id(), head, print, known).unlessAtEnd(in);
      }
    }
    // A longer bookmark that turned out not to fit has led past the one that does.
    print = new Fingerprint();
    try (InputStream in = content.open()) {
      while (print.length() < longest.length()) {
        if (!print.readTowards(longest.length(), in, buffer)) {
          throw new StaleException();
        }
      }
      return new Place(longest.id(), head, print, known).unlessAtEnd(in);
    }
  }

  /** Whether the text starts with all of a bookmark's bytes, or is the start of them. */
  static boolean isKnown(InputStream in, int tooFewBytes, List<Bookmark> marks) throws IOException {
    var print = new Fingerprint();
    byte[] buffer = new byte[BUFFER_BYTES];
    for (Bookmark mark : shortestFirst(marks)) {
      boolean fits = !print.readUpTo(mark, in, buffer) || print.isAt(mark);
      if (fits && print.length() > tooFewBytes) {
        return true;
      }
    }
    return false;
  }

  private static List<Bookmark> shortestFirst(List<Bookmark> marks) {
    return marks.stream().sorted(Comparator.comparingLong(Bookmark::length)).toList();
  }

  long offset() {
    return print.length();
  }

  /** Whether reading can go on from here, judged without reading the content again. */
  boolean isStillIn(Content content) throws IOException {
    return offset() > 0
        && !print.endsInsideLine()
        && content.head() == head
        && content.continues(print);
  }

  /** Moves past bytes that start at this offset, and past the header if that lies before them. */
  void pass(long offset, ByteBuffer bytes, Content content) throws IOException {
    if (offset() < offset) {
      print.add(content.text(offset(), offset));
    }
    if (offset != offset()) {
      throw new StaleException();
    }
    print.add(bytes);
  }

  /** The bookmark of all that was passed, if the content is still what it was. */
  Bookmark bookmark(Content content) throws IOException {
    if (content.head() != head) {
      throw new StaleException();
    }
    return print.toBookmark(id, head);
  }

  /** Saves a bookmark along with its hits, unless another reader got there first. */
  void save(Bookmark mark, Transaction transaction) throws IOException {
    if (!transaction.bookmarks(head).equals(known)) {
      throw new StaleException();
    }
    transaction.save(mark);
    known = transaction.bookmarks(head);
  }

  /** A last line that was counted without its line end is not counted again when it gets one. */
  private Optional<Place> unlessAtEnd(InputStream in) throws IOException {
    byte[] next = new byte[1];
    while (print.endsInsideLine()) {
      if (!print.readTowards(offset() + 1, in, next)) {
        return Optional.empty();
      }
    }
    return in.read() < 0 ? Optional.empty() : Optional.of(this);
  }
}
