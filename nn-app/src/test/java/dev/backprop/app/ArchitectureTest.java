package dev.backprop.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses ALL =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.backprop");

  private static void mayUseOnly(String layer, String... others) {
    String[] allowed =
        Stream.concat(
                Stream.of(layer, "java..", "org.jspecify..", "dev.backprop.api.."),
                Stream.of(others))
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(layer)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(ALL);
  }

  /** From the bottom up. Each package may use only those before it. */
  private static final Map<String, String> LAYERS =
      Map.of(
          "dev.backprop.runtime.internal.",
          "util table inference codegen kernel matrix stage compiler chain graph series model"
              + " format predict",
          "dev.backprop.core.internal.",
          "options plugin pipeline data inference loading engine encoding evaluation export"
              + " series signals checkpoint cluster training search run compare contract",
          "dev.backprop.datasets.",
          "text grid csv xlsx arff fann ucr",
          "dev.backprop.app.",
          "files scaffold report studio cli");

  @Test
  void packagesFormLayers() {
    LAYERS.forEach((root, names) -> {
      List<String> layers = Stream.of(names.split(" ", -1)).map(name -> root + name).toList();
      classes()
          .that()
          .resideInAPackage(root + "*")
          .should()
          .resideInAnyPackage(layers.toArray(String[]::new))
          .check(ALL);
      for (int layer = 0; layer < layers.size() - 1; layer++) {
        noClasses()
            .that()
            .resideInAPackage(layers.get(layer))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(layers.subList(layer + 1, layers.size()).toArray(String[]::new))
            .check(ALL);
      }
    });
  }

  /**
   * The package of the facade also holds results and enums, which all may use. Contracts drive real
   * runs.
   */
  @Test
  void nothingInternalUsesTheFacade() {
    noClasses()
        .that()
        .resideInAPackage("..internal..")
        .and()
        .resideOutsideOfPackage("..contract")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "dev\\.backprop\\.(runtime\\.Predictor|core\\.(Backprop|BackpropModule|Pipeline|Training|TrainingResult|Model|Prediction|Forecasting|Comparing|Watcher))(\\$.*)?")
        .check(ALL);
  }

  @Test
  void theRuntimeNeedsNeitherTheCoreNorItsLibraries() {
    mayUseOnly(
        "dev.backprop.runtime..",
        "tools.jackson..",
        "com.google.common..",
        "org.slf4j..",
        "com.sun.management..");
  }

  @Test
  void theApiNeedsOnlyTheJdk() {
    mayUseOnly("dev.backprop.api..");
  }

  @Test
  void builtInPluginsUseOnlyWhatAStrangersCan() {
    mayUseOnly("dev.backprop.activations..");
    mayUseOnly(
        "dev.backprop.datasets..",
        "de.siegmar.fastcsv..",
        "ch.randelshofer.fastdoubleparser..",
        "javax.xml..",
        "com.fasterxml.aalto..",
        "org.apache.commons.io..",
        "org.apache.commons.compress..");
    mayUseOnly("dev.backprop.export..", "com.google.protobuf..", "javax.lang.model..");
    mayUseOnly("dev.backprop.core.trainers..");
    mayUseOnly("dev.backprop.core.metrics..");
    mayUseOnly("dev.backprop.core.layers..");
    mayUseOnly("dev.backprop.core.heads..", "dev.backprop.core.metrics..");
    mayUseOnly("dev.backprop.core.initialisers..");
    mayUseOnly("dev.backprop.core.schedules..");
    mayUseOnly("dev.backprop.core.transforms..", "org.hipparchus..");
  }

  @Test
  void nothingCompilesAgainstAPlugin() {
    String[] plugins = {
      "dev.backprop.activations..",
      "dev.backprop.datasets..",
      "dev.backprop.export..",
      "dev.backprop.core.trainers..",
      "dev.backprop.core.metrics..",
      "dev.backprop.core.transforms..",
      "dev.backprop.core.layers..",
      "dev.backprop.core.heads..",
      "dev.backprop.core.initialisers..",
      "dev.backprop.core.schedules.."
    };
    noClasses()
        .that()
        .resideOutsideOfPackages(plugins)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(plugins)
        .check(ALL);
  }

  @Test
  void theCommandLineUsesOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAPackage("dev.backprop.app..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..internal..")
        .check(ALL);
  }

  @Test
  void onlyTheCommandLineKnowsLogbackAndNothingUsesJavaSerialization() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.backprop.app..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("ch.qos.logback..")
        .check(ALL);
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.io\\.Object(In|Out)putStream")
        .check(ALL);
  }
}
