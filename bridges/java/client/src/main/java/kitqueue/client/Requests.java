package kitqueue.client;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import kitqueue.client.wire.Message;
import kitqueue.client.wire.Messages;

/** Questions that await the daemon's reply. They may be asked on any thread. */
final class Requests {
  private static final int MAX_WAITING = 4096;
  private static final long TIMEOUT_MILLIS = 10_000;

  private final Context context;
  private final Map<Long, Waiting> waiting = new ConcurrentHashMap<>();

  Requests(Context context) {
    this.context = context;
  }

  /**
   * Sends the {@code question} that is made for a new id, and gives what {@code read} finds in the
   * reply.
   */
  <R extends Message, T> CompletableFuture<T> ask(
      LongFunction<Message> question, Class<R> replyType, Function<R, T> read) {
    CompletableFuture<Message> reply = new CompletableFuture<>();
    long id = context.nextId();
    // It is listed before the check, so that a disconnection in between still fails it.
    waiting.put(id, new Waiting(reply, context.now() + TIMEOUT_MILLIS));
    if (!context.isConnected()) {
      fail(id, RequestException.unreachable("There is no connection to the daemon"));
    } else if (waiting.size() > MAX_WAITING) {
      fail(id, RequestException.unreachable(MAX_WAITING + " requests already await the daemon"));
    } else {
      context.send(question.apply(id));
    }
    return reply.thenApply(replyType::cast).thenApply(read);
  }

  void answer(long id, Message reply) {
    Waiting request = waiting.remove(id);
    if (request != null) {
      request.reply.complete(reply);
    }
  }

  /** Returns whether the error was for one of these requests. */
  boolean refuse(Messages.Error error) {
    return fail(error.id, new RequestException(error.code, error.message, error.retry));
  }

  void tick() {
    long now = context.now();
    waiting.forEach(
        (id, request) -> {
          if (now >= request.deadline) {
            fail(id, RequestException.unreachable("The daemon did not answer in time"));
          }
        });
  }

  void disconnected() {
    for (long id : waiting.keySet()) {
      fail(id, RequestException.unreachable("The connection to the daemon ended"));
    }
  }

  private boolean fail(long id, RequestException why) {
    Waiting request = waiting.remove(id);
    return request != null && request.reply.completeExceptionally(why);
  }

  private static final class Waiting {
    final CompletableFuture<Message> reply;
    final long deadline;

    Waiting(CompletableFuture<Message> reply, long deadline) {
      this.reply = reply;
      this.deadline = deadline;
    }
  }
}
