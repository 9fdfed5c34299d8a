package dev.backprop.spark;

import dev.backprop.api.InputException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The files that a path stands for: itself, those in a folder and its partitions, or those that a
 * glob matches.
 *
 * @param first the one that shows their format
 * @param glob the path as Spark must be given it
 * @param base the folder below which those named like {@code year=2026} give columns
 * @param picksPartitions whether it is a glob for some of what lies in the base's partitions
 */
record Listing(
    SharedFile first, String glob, Path base, boolean picksPartitions, boolean isOneFile) {
  private static final Pattern GLOB_MARK = Pattern.compile("[*?\\[\\]{}\\\\]");

  /** A path that exists stands for itself, whatever characters it has. */
  static Listing of(SharedFile path) throws IOException {
    FileSystem system = path.system();
    Path whole = system.makeQualified(new Path(path.name()));
    boolean literal = path.exists();
    FileStatus[] matches =
        literal ? new FileStatus[] {system.getFileStatus(whole)} : matches(system, whole, path);
    boolean oneFile = literal && matches[0].isFile();
    Path first = null;
    Path root = whole;
    for (FileStatus match : matches) {
      Optional<Path> found = oneFile ? Optional.of(whole) : firstIn(system, match);
      if (found.isPresent()) {
        first = found.get();
        root = match.isFile() ? first.getParent() : match.getPath();
        break;
      }
    }
    if (first == null) {
      throw new InputException(
          path.name()
              + ": it holds no data; name a Parquet or CSV file, a folder of them or of partitions"
              + " such as year=2026, or a glob such as rows/*/*.parquet");
    }
    // A glob that picks among partitions keeps their columns, which Spark alone would drop.
    Path table = root;
    while (isPartition(table)) {
      table = table.getParent();
    }
    String prefix = table + "/";
    boolean picksPartitions =
        !literal
            && isPartition(root)
            && Stream.of(matches).allMatch(match -> match.getPath().toString().startsWith(prefix));
    return new Listing(
        new SharedFile(path.configuration(), first.toString()),
        literal ? GLOB_MARK.matcher(whole.toString()).replaceAll("\\\\$0") : whole.toString(),
        picksPartitions ? table : root,
        picksPartitions,
        oneFile);
  }

  private static FileStatus[] matches(FileSystem system, Path glob, SharedFile path)
      throws IOException {
    FileStatus[] matches;
    try {
      matches = system.globStatus(glob);
    } catch (IOException e) {
      throw InputException.unreadable(path.name(), e);
    }
    if (matches == null || matches.length == 0) {
      throw new FileNotFoundException(
          path.name() + ": no file or folder has this name, or matches it as a glob");
    }
    return matches;
  }

  /** Of the files that Spark would read. */
  private static Optional<Path> firstIn(FileSystem system, FileStatus entry) throws IOException {
    if (entry.isFile()) {
      return Optional.of(entry.getPath())
          .filter(file -> entry.getLen() > 0 && !file.getName().matches("[._].*"));
    }
    for (FileStatus inner : Stream.of(system.listStatus(entry.getPath())).sorted().toList()) {
      Optional<Path> found =
          inner.isFile() || isPartition(inner.getPath())
              ? firstIn(system, inner)
              : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private static boolean isPartition(Path folder) {
    return folder.getName().matches("[^.=][^=]*=.+");
  }

  /** The outermost first. */
  List<String> partitionColumns() {
    List<String> names = new ArrayList<>();
    for (Path folder = new Path(first.name()).getParent();
        folder.depth() > base.depth();
        folder = folder.getParent()) {
      names.add(0, ExternalCatalogUtils.unescapePathName(folder.getName().split("=", 2)[0]));
    }
    return names;
  }

  /** Spark would take the partition code=007 for the number 7, so such a column is read as text. */
  Dataset<Row> load(DataFrameReader reader) {
    if (picksPartitions) {
      reader.option("basePath", base.toString());
    }
    Dataset<Row> rows = reader.load(glob);
    List<String> codes = partitionColumns().stream().filter(name -> hasCodes(rows, name)).toList();
    if (codes.isEmpty()) {
      return rows;
    }
    StructField[] fields =
        Stream.of(rows.schema().fields())
            .map(field ->
                codes.contains(field.name())
                    ? DataTypes.createStructField(field.name(), DataTypes.StringType, true)
                    : field)
            .toArray(StructField[]::new);
    return reader.schema(new StructType(fields)).load(glob);
  }

  private static boolean hasCodes(Dataset<Row> rows, String column) {
    Pattern padded =
        Pattern.compile(
            "/" + Pattern.quote(ExternalCatalogUtils.escapePathName(column)) + "=0\\d+/");
    return Stream.of(rows.inputFiles())
        .map(file -> java.net.URI.create(file).getPath())
        .anyMatch(padded.asPredicate());
  }
}
