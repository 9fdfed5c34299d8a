package dev.backprop.app.studio;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.app.report.Json;
import dev.backprop.app.report.RunRecord;
import dev.backprop.core.Backprop;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.PluginException;
import dev.backprop.core.TrainingResult;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One studio: its pipeline, its run, and the pages that follow them. Thread-safe. */
public final class Studio implements AutoCloseable {
  private static final int EARLIER_RUNS = 4;

  /** Receives each event as one line of JSON. */
  interface Subscriber {
    void send(String event, String data);
  }

  private final Backprop backprop;
  private final Uploads uploads = new Uploads();
  private final EditedPipeline draft;
  private final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();
  private final Map<String, RunRecord> earlier = new LinkedHashMap<>();

  /** Only its thread draws and sends, so neither a request nor the training waits for that. */
  private final ExecutorService painter =
      Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "backprop-studio");
        thread.setDaemon(true);
        return thread;
      });

  private final AtomicBoolean stale = new AtomicBoolean();
  private StudioRun.Conditions conditions = new StudioRun.Conditions(0, 0, 0);
  private @Nullable StudioRun run;
  private @Nullable RunView view;
  private int runs;
  private Object problem = List.of();
  private String form = "{}";

  public Studio(Backprop backprop, EditedPipeline.Start start) throws IOException {
    this.backprop = backprop;
    try {
      draft = new EditedPipeline(backprop, start, uploads);
    } catch (RuntimeException e) {
      uploads.close();
      throw e;
    }
    restart();
  }

  void subscribe(Subscriber subscriber) {
    painter.execute(() -> {
      subscribers.add(subscriber);
      subscriber.send("plugins", Json.text(StudioForm.plugins(backprop)));
      subscriber.send("form", form());
      paint();
    });
  }

  void unsubscribe(Subscriber subscriber) {
    subscribers.remove(subscriber);
  }

  /** Carries out what the page asks. The commands are declared in {@code studio/types.d.ts}. */
  synchronized void obey(Map<String, Object> command) {
    if (command.get("yaml") instanceof String yaml) {
      draft.replace(yaml);
      restart();
    } else if (command.get("change") instanceof Map<?, ?> changes) {
      draft.change(changes);
      restart();
    } else if (command.get("conditions") instanceof Map<?, ?> given) {
      ToDoubleFunction<String> number =
          key -> given.get(key) instanceof Number value ? value.doubleValue() : 0;
      conditions =
          new StudioRun.Conditions(
              (int) number.applyAsDouble("epoch"),
              number.applyAsDouble("loss"),
              number.applyAsDouble("pace"));
      Optional.ofNullable(run).ifPresent(current -> current.setConditions(conditions));
    } else {
      act(String.valueOf(command.get("action")));
    }
  }

  private void act(String action) {
    if (action.equals("reset")
        || (action.equals("run") && run != null && run.state().mode() == StudioRun.Mode.FINISHED)) {
      restart();
    }
    if (run == null) {
      return;
    }
    switch (action) {
      case "run" -> run.advance(StudioRun.Mode.RUNNING);
      case "pause", "epoch" -> run.advance(StudioRun.Mode.EPOCH);
      case "example" -> run.advance(StudioRun.Mode.EXAMPLE);
      case "step" -> run.advancePhase();
      case "reset" -> {}
      default -> throw new InputException("there is no action " + Cells.quote(action));
    }
  }

  void upload(String name, long length, InputStream in) throws IOException {
    String kept = uploads.add(name, length, in);
    synchronized (this) {
      draft.useFile(kept);
      restart();
    }
  }

  /** The model of the finished run. */
  synchronized Model model() {
    return Optional.ofNullable(run)
        .flatMap(current -> current.state().result())
        .map(TrainingResult::model)
        .orElseThrow(() -> new InputException("no run has finished yet"));
  }

  /** Ends any run, and starts another that waits at its first weights. */
  private void restart() {
    if (run != null) {
      run.close();
      if (!run.record.lines(Optional.empty()).isEmpty()) {
        earlier.put("run " + ++runs, run.record);
        earlier.remove("run " + (runs - EARLIER_RUNS));
      }
    }
    run = null;
    view = null;
    String fault = "";
    try {
      Pipeline pipeline = draft.pipeline();
      Object asked = Arrays.asList(pipeline.keys().get("data"), pipeline.keys().get("target"));
      if (!asked.equals(problem)) {
        // The losses of another problem are no comparison.
        earlier.clear();
        problem = asked;
      }
      StudioRun next = new StudioRun(backprop.prepare(pipeline), conditions, this::repaint);
      view =
          new RunView(
              next, () -> backprop.dataset(pipeline), new LinkedHashMap<>(earlier), uploads::tidy);
      run = next;
      next.start();
    } catch (InputException | PluginException e) {
      fault = uploads.tidy(String.valueOf(e.getMessage()));
    }
    String described = Json.text(StudioForm.of(backprop, draft, fault));
    form = described;
    painter.execute(() -> subscribers.forEach(subscriber -> subscriber.send("form", described)));
    repaint();
  }

  private synchronized String form() {
    return form;
  }

  private void repaint() {
    if (!stale.getAndSet(true) && !painter.isShutdown()) {
      painter.execute(this::paint);
    }
  }

  private void paint() {
    stale.set(false);
    if (subscribers.isEmpty()) {
      return;
    }
    RunView current;
    StudioRun.Conditions shown;
    synchronized (this) {
      current = view;
      shown = conditions;
    }
    Map<String, Object> state =
        current == null
            ? Json.object("mode", "invalid", "message", "", "views", List.of())
            : current.json();
    state.put(
        "conditions",
        Json.object("epoch", shown.epoch(), "loss", shown.loss(), "pace", shown.pace()));
    String text = Json.text(state);
    subscribers.forEach(subscriber -> subscriber.send("run", text));
  }

  @Override
  public synchronized void close() {
    Optional.ofNullable(run).ifPresent(StudioRun::close);
    painter.shutdownNow();
    uploads.close();
  }
}
