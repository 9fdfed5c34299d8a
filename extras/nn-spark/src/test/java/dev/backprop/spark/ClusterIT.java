package dev.backprop.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.TrainingListener;
import dev.backprop.api.TransferFunction;
import dev.backprop.core.Backprop;
import dev.backprop.core.Model;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Submits the packaged job to a real master, with two workers and their executor JVMs, on loopback.
 */
class ClusterIT {
  private static final Path HOME = Path.of("target/spark-home").toAbsolutePath();
  private static final Path JOB =
      Path.of("target/nn-spark-" + Backprop.version() + "-all.jar").toAbsolutePath();
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin");

  @TempDir Path folder;

  /** The listener runs on the driver, of which the executors are child processes. */
  private void buildPlugins() throws Exception {
    Path services = Files.createDirectories(folder.resolve("classes/META-INF/services"));
    Files.writeString(services.resolve(TransferFunction.class.getName()), "Plugins$Softsign");
    Files.writeString(services.resolve(TrainingListener.class.getName()), "Plugins$Killer");
    Path source =
        Files.writeString(
            folder.resolve("Plugins.java"),
            """
            import dev.backprop.api.*;
            public class Plugins {
              public static class Softsign implements TransferFunction {
                public String name() { return "my-softsign"; }
                public double apply(double x) { return x / (1 + Math.abs(x)); }
                public double derivative(double x) { return Math.pow(1 + Math.abs(x), -2); }
              }
              public static class Killer implements TrainingListener {
                public String name() { return "killer"; }
                public void epochEnded(Epoch epoch) {
                  if (epoch.number() == 5 && Boolean.getBoolean("kill")) {
                    var executors = ProcessHandle.current().children().filter(ProcessHandle::isAlive).toList();
                    System.out.println("Killing one of " + executors.size() + " executors");
                    executors.get(0).destroyForcibly();
                  }
                }
              }
            }
            """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-cp",
                    JOB.toString(),
                    "-d",
                    folder + "/classes",
                    source.toString()))
        .isZero();
    run(List.of(JAVA.resolve("jar").toString(), "cf", "plugins.jar", "-C", "classes", "."));
  }

  private String run(List<String> command) throws Exception {
    Path log = Files.createTempFile(folder, "log", "");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                HOME.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "JAVA_HOME",
                System.getProperty("java.home"),
                "PATH",
                folder + File.pathSeparator + System.getenv("PATH")));
    int status = builder.start().waitFor();
    assertThat(status).as(Files.readString(log)).isZero();
    return Files.readString(log);
  }

  /** What Spark's own script spark-submit comes to. */
  private String submitScript() {
    return "#!/bin/sh\nexec '"
        + JAVA.resolve("java")
        + "' "
        + org.apache.spark.launcher.JavaModuleOptions.defaultModuleOptions()
        + " $DRIVER_OPTIONS -cp '"
        + HOME
        + "/jars/*' org.apache.spark.deploy.SparkSubmit --conf spark.ui.enabled=false \"$@\"\n";
  }

  @BeforeEach
  void install() throws IOException {
    Files.writeString(HOME.resolve("RELEASE"), "");
    assertThat(
            Files.writeString(folder.resolve("spark-submit"), submitScript())
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  private String train(boolean kill) throws Exception {
    return run(
        List.of(
            "env",
            "DRIVER_OPTIONS=-Dkill=" + kill,
            "spark-submit",
            "--master",
            "local-cluster[2,1,1024]",
            "--conf",
            "spark.cores.max=2",
            "--conf",
            "spark.scheduler.minRegisteredResourcesRatio=1",
            "--conf",
            "spark.sql.files.maxPartitionBytes=100000",
            "--conf",
            "spark.default.parallelism=4",
            "--jars",
            "plugins.jar",
            JOB.toString(),
            "train",
            "run.yaml",
            "--out",
            kill + ".model"));
  }

  @Test
  void losingAnExecutorChangesNoBitOfTheModel() throws Exception {
    buildPlugins();
    Random random = new Random(1);
    Files.write(
        folder.resolve("rows.csv"),
        Stream.concat(
                Stream.of("x,y"),
                random.doubles(10_000, -3, 3).mapToObj(x -> x + "," + Math.sin(x)))
            .toList());
    Files.writeString(
        folder.resolve("run.yaml"),
        "{data: rows.csv, target: y, listeners: killer, network: {hidden: 8, activation:"
            + " my-softsign}, training: {stop: {epochs: 25}}}");
    assertThat(train(false)).doesNotContain("Lost executor");
    assertThat(train(true)).contains("Killing one of 2 executors", "Lost executor");
    assertThat(folder.resolve("true.model")).hasSameBinaryContentAs(folder.resolve("false.model"));
    try (Backprop backprop = Backprop.builder().plugins(folder.resolve("plugins.jar")).build()) {
      assertThat(backprop.load(folder.resolve("true.model")).predict(new double[] {1})[0])
          .isCloseTo(Math.sin(1), within(0.1));
    }
  }

  /** The page's blocks marked bash need Spark, so they are run here. */
  @Test
  void theCommandsInTheDocsRun() throws Exception {
    Path root = Path.of("../..").toAbsolutePath();
    for (String name : List.of("examples", "extras")) {
      Files.createSymbolicLink(folder.resolve(name), root.resolve(name));
    }
    String page = Files.readString(root.resolve("docs/spark.md"));
    assertThat(run(List.of("bash", "-ec", blocks(page, "bash"))))
        .contains("Saved the model", "The winner");
    Files.writeString(folder.resolve("Stages.java"), blocks(page, "java title=\"Stages.java\""));
    List<String> java = new ArrayList<>(List.of(JAVA.resolve("java").toString()));
    java.addAll(List.of(org.apache.spark.launcher.JavaModuleOptions.defaultModuleOptionArray()));
    java.addAll(
        List.of(
            "-Dspark.ui.enabled=false",
            "-cp",
            JOB + File.pathSeparator + HOME + "/jars/*",
            "Stages.java"));
    assertThat(run(java)).contains("prediction|");
    assertThat(Model.load(folder.resolve("priced.model")).targets()).containsExactly("price");
  }

  private static String blocks(String page, String kind) {
    return Pattern.compile("^```" + kind + "\\n(.*?)^```$", Pattern.MULTILINE | Pattern.DOTALL)
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .collect(joining());
  }
}
