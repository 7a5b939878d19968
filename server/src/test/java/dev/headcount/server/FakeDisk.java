package dev.headcount.server;

import dev.headcount.server.storage.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Writes real files, while it tracks what a power cut would leave of them. It can also fail. */
final class FakeDisk extends Disk {
  private final Map<Path, Content> names = new HashMap<>();
  private Map<Path, Content> syncedNames = Map.of();

  /** How many more bytes fit. A write that does not is cut short, as on a real disk. */
  volatile long freeBytes = Long.MAX_VALUE;

  volatile boolean failsToSync;
  volatile boolean refusesSnapshots;
  final AtomicLong syncs = new AtomicLong();

  private static final class Content {
    final ByteArrayOutputStream written = new ByteArrayOutputStream();
    int synced;
  }

  /** Fills a folder with what is synced, and for each file perhaps a torn or padded rest. */
  synchronized void cutPower(Path folder, Random random) throws IOException {
    // Changes to names reach the disk in order, so the later state is as likely as the synced one.
    for (var file : (random.nextBoolean() ? syncedNames : names).entrySet()) {
      byte[] written = file.getValue().written.toByteArray();
      int synced = file.getValue().synced;
      byte[] kept =
          Arrays.copyOf(
              written, random.nextBoolean() ? synced : random.nextInt(synced, written.length + 1));
      Files.write(
          folder.resolve(file.getKey().getFileName()),
          random.nextBoolean() ? kept : Arrays.copyOf(kept, written.length));
    }
  }

  @Override
  public synchronized File open(Path path) throws IOException {
    if (refusesSnapshots && path.toString().contains("snapshot")) {
      throw new IOException("No space left on device");
    }
    return new TrackedFile(super.open(path), names.computeIfAbsent(path, name -> new Content()));
  }

  @Override
  public synchronized void rename(Path from, Path to) throws IOException {
    super.rename(from, to);
    names.put(to, names.remove(from));
  }

  @Override
  public synchronized void delete(Path path) throws IOException {
    super.delete(path);
    names.remove(path);
  }

  @Override
  public void syncFolder(Path folder) {
    takeTime();
    synchronized (this) {
      syncedNames = new HashMap<>(names);
    }
  }

  /** Long enough for a reply that was sent too early to arrive. */
  private static void takeTime() {
    LockSupport.parkNanos(2_000_000);
  }

  private final class TrackedFile extends File {
    private final Content content;

    TrackedFile(File real, Content content) {
      super(real);
      this.content = content;
    }

    @Override
    public void append(ByteBuffer bytes) throws IOException {
      synchronized (FakeDisk.this) {
        byte[] fitting = new byte[(int) Math.min(freeBytes, bytes.remaining())];
        bytes.get(fitting);
        super.append(ByteBuffer.wrap(fitting));
        content.written.writeBytes(fitting);
        freeBytes = freeBytes - fitting.length;
        if (bytes.hasRemaining()) {
          throw new IOException("No space left on device");
        }
      }
    }

    @Override
    public void sync() throws IOException {
      int length = content.written.size();
      takeTime();
      if (failsToSync) {
        throw new IOException("Input/output error");
      }
      synchronized (FakeDisk.this) {
        content.synced = Math.min(content.written.size(), Math.max(content.synced, length));
        syncs.incrementAndGet();
      }
    }

    @Override
    public void truncate(long length) throws IOException {
      synchronized (FakeDisk.this) {
        super.truncate(length);
        byte[] written = content.written.toByteArray();
        content.written.reset();
        content.written.write(written, 0, (int) Math.min(length, written.length));
        content.synced = Math.min(content.synced, content.written.size());
      }
    }
  }
}
