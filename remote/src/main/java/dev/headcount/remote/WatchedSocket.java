package dev.headcount.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.util.IOUtils;

/**
 * A connected socket whose writes time out as its reads do. Java's own would wait for ever for a
 * server that has stopped reading. It has only the methods that Jedis needs.
 */
final class WatchedSocket extends Socket {
  /** Each piece has the whole timeout, so a large value may take long on a slow network. */
  private static final int PIECE_BYTES = 1 << 16;

  private final Socket socket;
  private final Timer watch = new Timer("headcount-write-timeout", true);
  private volatile long pieceStart;
  private volatile boolean isWriting;
  private volatile boolean hasTimedOut;

  WatchedSocket(Socket socket, int timeoutMillis) {
    this.socket = socket;
    var check =
        new TimerTask() {
          @Override
          public void run() {
            if (isWriting
                && System.nanoTime() - pieceStart > TimeUnit.MILLISECONDS.toNanos(timeoutMillis)) {
              hasTimedOut = true;
              close();
            }
          }
        };
    watch.schedule(check, timeoutMillis, 1 + timeoutMillis / 60);
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    OutputStream out = socket.getOutputStream();
    return new OutputStream() {
      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += PIECE_BYTES) {
          writePiece(out, bytes, offset + done, Math.min(PIECE_BYTES, length - done));
        }
      }
    };
  }

  private void writePiece(OutputStream out, byte[] bytes, int offset, int length)
      throws IOException {
    pieceStart = System.nanoTime();
    isWriting = true;
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw hasTimedOut ? new SocketTimeoutException("Write timed out") : e;
    } finally {
      isWriting = false;
    }
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return socket.getInputStream();
  }

  @Override
  public synchronized int getSoTimeout() throws SocketException {
    return socket.getSoTimeout();
  }

  @Override
  public synchronized void setSoTimeout(int millis) throws SocketException {
    socket.setSoTimeout(millis);
  }

  @Override
  public boolean isBound() {
    return socket.isBound();
  }

  @Override
  public boolean isConnected() {
    return socket.isConnected();
  }

  @Override
  public boolean isClosed() {
    return socket.isClosed();
  }

  @Override
  public synchronized void close() {
    watch.cancel();
    IOUtils.closeQuietly(socket);
  }
}
