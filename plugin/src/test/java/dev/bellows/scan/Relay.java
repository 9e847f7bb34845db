package dev.bellows.scan;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;

/** Stands between clients and a server on loopback, to count its bytes and cut its answers. */
final class Relay implements AutoCloseable {
  /** Past an answer's headers, and past any footer. */
  private static final int CUT_AFTER_BYTES = 100_000;

  final AtomicLong bytesServed = new AtomicLong();
  final AtomicInteger cutsLeft = new AtomicInteger();

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket listener = new ServerSocket(0, 50, loopback);

  private interface Work {
    void run() throws IOException;
  }

  Relay(int serverPort) throws IOException {
    start(
        () -> {
          while (true) {
            connect(listener.accept(), new Socket(loopback, serverPort));
          }
        });
  }

  String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void connect(Socket client, Socket server) throws IOException {
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    AtomicLong inThisAnswer = new AtomicLong();
    start(
        () ->
            copy(
                client,
                server,
                count -> {
                  inThisAnswer.set(0);
                  return true;
                }));
    start(
        () ->
            copy(
                server,
                client,
                count -> {
                  bytesServed.addAndGet(count);
                  return inThisAnswer.addAndGet(count) < CUT_AFTER_BYTES
                      || cutsLeft.getAndUpdate(left -> Math.max(0, left - 1)) == 0;
                }));
  }

  private static void copy(Socket from, Socket to, IntPredicate goesOn) throws IOException {
    try (from;
        to) {
      byte[] bytes = new byte[16 << 10];
      for (int count; (count = from.getInputStream().read(bytes)) > 0 && goesOn.test(count); ) {
        to.getOutputStream().write(bytes, 0, count);
      }
    }
  }

  private static void start(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // Either end may hang up at any time.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
