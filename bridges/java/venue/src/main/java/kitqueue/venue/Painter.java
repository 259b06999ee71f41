package kitqueue.venue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Paints copies of arenas, a slice of each tick at a time. */
public final class Painter {
  private static final long NANOS_PER_TICK = TimeUnit.MILLISECONDS.toNanos(10);

  private final LongSupplier nanoClock;
  private final Deque<Job> jobs = new ArrayDeque<>();

  /** A copy, as the steps that make it match its original. */
  public interface Canvas {
    int columns();

    void paintColumn(int index);

    /** Called after the last column. */
    void finish();
  }

  private static final class Job {
    final Canvas canvas;
    final CompletableFuture<Void> done = new CompletableFuture<>();
    int nextColumn;

    Job(Canvas canvas) {
      this.canvas = canvas;
    }

    void step() {
      if (nextColumn < canvas.columns()) {
        canvas.paintColumn(nextColumn++);
      } else {
        canvas.finish();
        done.complete(null);
      }
    }
  }

  public Painter(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** Cancelling the future drops the job. */
  public CompletableFuture<Void> paint(Canvas canvas, boolean playersAreWaiting) {
    Job job = new Job(canvas);
    if (playersAreWaiting) {
      jobs.addFirst(job);
    } else {
      jobs.addLast(job);
    }
    return job.done;
  }

  public void tick() {
    long began = nanoClock.getAsLong();
    while (!jobs.isEmpty() && nanoClock.getAsLong() - began < NANOS_PER_TICK) {
      Job job = jobs.getFirst();
      try {
        if (job.done.isDone()) {
          jobs.removeFirst();
        } else {
          job.step();
        }
      } catch (RuntimeException | LinkageError e) {
        job.done.completeExceptionally(e);
      }
    }
  }
}
