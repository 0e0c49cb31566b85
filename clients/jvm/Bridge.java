import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.function.Supplier;

/** Answers the requests of one channel, one at a time. */
interface Service {
  void answer(String verb, CellReader request, CellWriter answer) throws Exception;

  Failure explain(Throwable thrown);

  /** Called from another thread, when weir has given up waiting for the answer. */
  void abandon(Thread answering);

  void close() throws Exception;
}

/** The first byte of a frame to weir, as in channel.cpp. */
enum FrameKind { ANSWER, PULSE, BAD_INPUT, BAD_ENVIRONMENT, MISSING_CLASS }

final class Failure extends RuntimeException {
  final FrameKind kind;

  Failure(FrameKind kind, String message) {
    super(message);
    this.kind = kind;
  }

  static Failure input(String format, Object... arguments) {
    return new Failure(FrameKind.BAD_INPUT, format.formatted(arguments));
  }
}

/** Serves one channel from weir. A request is its size and its cells; a frame back starts with its kind. */
final class Bridge {
  private static final long PULSE_MILLIS = 1000;

  private final SocketChannel socket;
  private final Service service;
  private final Thread answering = new Thread(this::answerAll);
  private boolean busy;

  private Bridge(SocketChannel socket, Service service) {
    this.socket = socket;
    this.service = service;
  }

  /** Standard input is a listening socket that only weir can reach. This returns only by throwing. */
  static void serve(Supplier<Service> services) throws IOException {
    // A driver may print anything, passwords too. What is left is what the JVM says as it dies.
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    // The kernel kills only weir's own child, which may be a script that has started this JVM.
    ProcessHandle.current().parent().ifPresent(p -> p.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
    var listener = (ServerSocketChannel) System.inheritedChannel();
    // A JVM that ends waits a while for threads that are within a system call.
    Runtime.getRuntime().addShutdownHook(new Thread(Thread.currentThread()::interrupt));
    while (true) {
      var bridge = new Bridge(listener.accept(), services.get());
      for (Thread thread : new Thread[] {bridge.answering, new Thread(bridge::pulse)}) {
        thread.setDaemon(true);
        thread.start();
      }
    }
  }

  /** The socket closes last, since weir takes that to mean that all locks and files have been let go. */
  private void answerAll() {
    try (socket; AutoCloseable closing = service::close) {
      send(FrameKind.ANSWER, ByteBuffer.allocate(0));
      while (true) answer(new CellReader(receive(receive(Integer.BYTES).getInt())));
    } catch (Exception ended) {
      // Nobody is left to tell.
    }
  }

  private void answer(CellReader request) throws IOException {
    synchronized (this) {
      busy = true;
    }
    var answer = new CellWriter();
    FrameKind kind = FrameKind.ANSWER;
    try {
      service.answer(request.next().text(), request, answer);
    } catch (Throwable thrown) {
      Failure failure = explain(thrown);
      kind = failure.kind;
      answer = new CellWriter().addText(failure.getMessage());
    }
    send(kind, answer.bytes());
  }

  private Failure explain(Throwable thrown) {
    if (thrown instanceof Failure failure) return failure;
    Throwable missing = thrown instanceof NoClassDefFoundError ? thrown.getCause() : thrown;
    if (missing instanceof ClassNotFoundException) {
      return new Failure(FrameKind.MISSING_CLASS, "no jar has the class `" + missing.getMessage() + "`");
    }
    return service.explain(thrown);
  }

  /** Lets weir tell a slow server from a frozen JVM, and shows here when weir has hung up. */
  private void pulse() {
    try {
      for (answering.join(PULSE_MILLIS); socket.isOpen(); answering.join(PULSE_MILLIS)) {
        synchronized (this) {
          if (busy) send(FrameKind.PULSE, ByteBuffer.allocate(0));
        }
      }
    } catch (IOException | InterruptedException hungUp) {
      service.abandon(answering);
    }
  }

  private ByteBuffer receive(int size) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    while (bytes.hasRemaining()) {
      if (socket.read(bytes) < 0) throw new IOException("weir has closed the channel");
    }
    return bytes.flip();
  }

  private synchronized void send(FrameKind kind, ByteBuffer body) throws IOException {
    busy = kind == FrameKind.PULSE;
    ByteBuffer head = ByteBuffer.allocate(1 + Integer.BYTES).order(ByteOrder.nativeOrder());
    head.put((byte) kind.ordinal()).putInt(body.remaining()).flip();
    while (head.hasRemaining() || body.hasRemaining()) socket.write(new ByteBuffer[] {head, body});
  }
}
