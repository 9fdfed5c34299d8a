package dev.backprop.core.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.LabelMatcher;
import dev.backprop.api.Plugin;
import dev.backprop.api.Source;
import dev.backprop.core.WholeFile;
import dev.backprop.core.internal.data.Digest;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.model.Trained;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves the state of a run's networks now and then, and gives it back to a run that resumes. A run
 * repeats exactly, so one that resumes starts from the top, and finds each network as it was left.
 * Thread-safe.
 */
public final class Checkpoints {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

  /** Unless asked otherwise, a run spends this many times longer training than saving. */
  private static final int WORK_FOR_A_SAVE = 30;

  private static final Duration USUAL_INTERVAL = Duration.ofSeconds(2);

  /** Keys that name files, whose contents are checked instead, or that change no weight. */
  private static final Set<String> IGNORED = Set.of("data", "test", "from", "plugins", "listeners");

  private final Plan plan;
  private final Path file;
  private final boolean adapts;
  private final Digest digest = new Digest();
  private final OptionalLong resumedData;
  private final Map<String, Map<String, double[]>> networks = new ConcurrentHashMap<>();
  private final Map<Column, Boolean> resumedInputs = new LinkedHashMap<>();
  private volatile long interval;
  private long lastWrite = System.nanoTime();
  private @Nullable Supplier<Trained> model;
  private boolean failed;

  /**
   * Where and how often to save.
   *
   * @param resumes whether to go on from what the file holds
   */
  public record Request(Path file, Optional<Duration> interval, boolean resumes) {}

  public Checkpoints(Plan plan, Request request) {
    this.plan = plan;
    file = request.file();
    adapts = request.interval().isEmpty();
    interval = request.interval().orElse(USUAL_INTERVAL).toNanos();
    if (!request.resumes()) {
      WholeFile.checkDestination(file, "a checkpoint", Checkpoint::isOne);
      resumedData = OptionalLong.empty();
      return;
    }
    Checkpoint saved = Checkpoint.read(file);
    List<String> changed = changes(plan, saved);
    if (!changed.isEmpty()) {
      throw new InputException(
          file
              + " is of a run that differs in "
              + String.join(", ", changed)
              + "; resume with the same settings, or train it further with --from");
    }
    resumedData = OptionalLong.of(saved.data());
    networks.putAll(saved.networks());
    resumedInputs.putAll(saved.inputs());
  }

  /** See {@link Checkpoint#inputs}; none unless the run resumes. */
  public Map<Column, Boolean> resumedInputs() {
    return resumedInputs;
  }

  /** The keys in which a plan differs from that of a checkpoint. */
  public static List<String> changes(Plan plan, Checkpoint saved) {
    Map<String, Object> now = settings(plan);
    return Stream.concat(now.keySet().stream(), saved.settings().keySet().stream())
        .distinct()
        .filter(key -> !Objects.equals(now.get(key), saved.settings().get(key)))
        .toList();
  }

  private static Map<String, Object> settings(Plan plan) {
    Map<String, Object> settings = OptionsWriter.of(plan.settings());
    settings.keySet().removeAll(IGNORED);
    if (plan.leavesNetworkOpen()) {
      settings.remove("network");
      Settings.Network network = plan.settings().network();
      network.head().ifPresent(head -> settings.put("network.head", OptionsWriter.of(head)));
      network
          .initialiser()
          .ifPresent(start -> settings.put("network.initialiser", OptionsWriter.of(start)));
    }
    // 9999 and 9999.0 are one setting.
    settings.computeIfPresent(
        "not-missing",
        (key, _) ->
            plan.settings().notMissing().stream()
                .map(word -> LabelMatcher.isNumber(word) ? Double.valueOf(word).toString() : word)
                .toList());
    settings.replaceAll((key, value) -> value.toString());
    return settings;
  }

  /** It must have been shown all the rows before any network begins. */
  public Digest digest() {
    return digest;
  }

  /** The place of one network, which is the given one of those that the run has begun. */
  public Slot slot(int number, String identity, boolean shown) {
    if (resumedData.isPresent() && resumedData.getAsLong() != digest.value()) {
      throw new InputException(
          plan.settings().data().plugin().label()
              + ": the data has changed since "
              + file
              + " was written; resume on the same data, or train it further on this with --from");
    }

    String key = number + "-" + Hashing.crc32c().hashString(identity, UTF_8);
    if (number == 0
        && !networks.containsKey(key)
        && networks.keySet().stream().anyMatch(other -> other.startsWith("0-"))) {
      throw new InputException(
          file + " holds other networks than this run would train; train it further with --from");
    }
    return new Slot(key, shown);
  }

  /** Used by one thread. */
  public final class Slot {
    private final String key;
    private final boolean shown;
    private long lastSave = System.nanoTime();

    private Slot(String key, boolean shown) {
      this.key = key;
      this.shown = shown;
    }

    /** Empty if the network had not begun. */
    public Map<String, double[]> saved() {
      return networks.getOrDefault(key, Map.of());
    }

    public boolean isDue() {
      return System.nanoTime() - lastSave >= interval;
    }

    /** The model is the network's best so far. */
    public void save(Map<String, double[]> state, Supplier<Trained> asModel) {
      networks.put(key, state);
      lastSave = System.nanoTime();
      offer(shown, asModel);
    }
  }

  private synchronized void offer(boolean shown, Supplier<Trained> asModel) {
    model = shown || model == null ? asModel : model;
    if (System.nanoTime() - lastWrite >= interval) {
      write();
    }
  }

  /** A run that cannot save goes on, since ending it would lose more. */
  public synchronized void write() {
    if (model == null) {
      return;
    }
    long began = System.nanoTime();
    // An interrupt would close the file, and is just when a checkpoint is needed.
    boolean interrupted = Thread.interrupted();
    try {
      byte[] bytes =
          new Checkpoint(
                  pipeline(),
                  settings(plan),
                  digest.value(),
                  resumedInputs,
                  new TreeMap<>(networks))
              .write(model.get());
      WholeFile.write(file, out -> out.write(bytes));
    } catch (IOException | InputException e) {
      if (!failed) {
        LOG.warn("Training goes on without a new checkpoint: {}", e.getMessage());
      }
      failed = true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    lastWrite = System.nanoTime();
    if (adapts) {
      interval = Math.max(USUAL_INTERVAL.toNanos(), WORK_FOR_A_SAVE * (lastWrite - began));
    }
  }

  /** A file never names code to load, and an object that a program gave has no spelling. */
  private Map<String, Object> pipeline() {
    Map<String, Object> keys = new LinkedHashMap<>(plan.written().without("plugins").plain());
    Map<String, Object> located = OptionsWriter.located(plan.settings());
    keys.replaceAll((key, value) ->
        IGNORED.contains(key) || !isPlain(value) ? located.getOrDefault(key, List.of()) : value);
    return keys;
  }

  private static boolean isPlain(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.values().stream().allMatch(Checkpoints::isPlain);
    }
    return value instanceof List<?> list
        ? list.stream().allMatch(Checkpoints::isPlain)
        : !(value instanceof Plugin || value instanceof Source);
  }
}
