package dev.backprop.export;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.backprop.api.Operator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** An ONNX model in the making. The numbers of the fields are those of onnx.proto. */
final class OnnxFile {
  // Types of tensor.
  static final int FLOAT = 1;
  static final int STRING = 8;
  static final int DOUBLE = 11;
  private static final int INT64 = 7;

  /** The attribute that makes a node work along each row. */
  static final Message ACROSS = integer("axis", 1);

  private static final int IR_VERSION = 8;
  private static final int OPSET = 17;
  private static final String ML = "ai.onnx.ml";
  private static final int ML_OPSET = 2;
  private static final String PRODUCER = "Backprop";

  private final Message graph = new Message();
  private final Set<String> names;
  private final Map<List<?>, String> matrices = new HashMap<>();
  private int count;

  /** A Protocol Buffers message. A field that is given again is repeated. */
  static final class Message {
    private final Map<Integer, UnknownFieldSet.Field.Builder> fields = new TreeMap<>();

    /** The value is a whole number, a float, text, bytes, a message, or a collection of those. */
    Message with(int number, Object value) {
      UnknownFieldSet.Field.Builder field =
          fields.computeIfAbsent(number, _ -> UnknownFieldSet.Field.newBuilder());
      switch (value) {
        case Collection<?> items -> items.forEach(item -> with(number, item));
        case Float real -> field.addFixed32(Float.floatToIntBits(real));
        case Integer whole -> field.addVarint(whole);
        case String text -> field.addLengthDelimited(ByteString.copyFromUtf8(text));
        case ByteBuffer bytes -> field.addLengthDelimited(ByteString.copyFrom(bytes.rewind()));
        default -> field.addLengthDelimited(((Message) value).build().toByteString());
      }
      return this;
    }

    UnknownFieldSet build() {
      UnknownFieldSet.Builder message = UnknownFieldSet.newBuilder();
      fields.forEach((number, field) -> message.addField(number, field.build()));
      return message.build();
    }
  }

  /** No name of its own will be that of an input. */
  OnnxFile(List<String> inputs) {
    names = new HashSet<>(inputs);
  }

  static boolean isExport(String start) {
    return start.startsWith("\010") && start.startsWith(PRODUCER, 4);
  }

  private String unique(String wanted) {
    return names.add(wanted) ? wanted : unique(wanted + "_");
  }

  private String next() {
    return unique("v" + count++);
  }

  void input(String name, int type) {
    graph.with(11, matrix(name, type, 1));
  }

  void output(String wanted, String value, int type, int width) {
    String name = unique(wanted);
    graph.with(1, new Message().with(1, value).with(2, name).with(4, "Identity"));
    graph.with(12, matrix(name, type, width));
  }

  private static Message matrix(String name, int type, int width) {
    Message shape =
        new Message().with(1, new Message().with(2, "rows")).with(1, new Message().with(1, width));
    return new Message()
        .with(1, name)
        .with(2, new Message().with(1, new Message().with(1, type).with(2, shape)));
  }

  String node(String type, String... inputs) {
    return node(type, List.of(inputs));
  }

  /** Adds a node, and returns the name of its result. */
  String node(String type, List<String> inputs, Message... attributes) {
    return add(new Message().with(4, type), inputs, attributes);
  }

  private String add(Message node, List<String> inputs, Message... attributes) {
    String result = next();
    graph.with(1, node.with(1, inputs).with(2, result).with(5, List.of(attributes)));
    return result;
  }

  String cast(String value, int type) {
    return node("Cast", List.of(value), integer("to", type));
  }

  String concatenate(List<String> values) {
    return node("Concat", values, ACROSS);
  }

  String gather(String value, List<Integer> positions) {
    return node("Gather", List.of(value, integers(positions)), ACROSS);
  }

  String reduce(Operator operator, String value) {
    return operator == Operator.ADD
        ? node("ReduceSum", value, integers(List.of(1)))
        : node("ReduceMax", List.of(value), attribute("axes", 7).with(8, 1));
  }

  /** The float for each text. */
  String lookUp(String texts, Map<String, Float> codes, float otherwise) {
    return add(
        new Message().with(4, "LabelEncoder").with(7, ML),
        List.of(texts),
        attribute("keys_strings", 8).with(9, codes.keySet()),
        attribute("values_floats", 6).with(7, codes.values()),
        attribute("default_float", 1).with(2, otherwise));
  }

  private static Message attribute(String name, int type) {
    return new Message().with(1, name).with(20, type);
  }

  private static Message integer(String name, int value) {
    return attribute(name, 2).with(3, value);
  }

  /** A matrix of constants. The file holds equal ones once. */
  String numbers(List<Double> values, int width, boolean float32) {
    return matrices.computeIfAbsent(
        List.of(values, width, float32), _ -> newNumbers(values, width, float32));
  }

  private String newNumbers(List<Double> values, int width, boolean float32) {
    ByteBuffer bytes =
        ByteBuffer.allocate(values.size() * (float32 ? Float.BYTES : Double.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN);
    values.forEach(float32 ? value -> bytes.putFloat(value.floatValue()) : bytes::putDouble);
    return tensor(float32 ? FLOAT : DOUBLE, List.of(values.size() / width, width), 9, bytes);
  }

  String texts(List<String> values) {
    return tensor(STRING, List.of(values.size()), 6, values);
  }

  private String integers(List<Integer> values) {
    return tensor(INT64, List.of(values.size()), 7, values);
  }

  private String tensor(int type, List<Integer> shape, int dataField, Object data) {
    String name = next();
    graph.with(5, new Message().with(1, shape).with(2, type).with(8, name).with(dataField, data));
    return name;
  }

  void writeTo(String title, OutputStream out) throws IOException {
    new Message()
        .with(1, IR_VERSION)
        .with(2, PRODUCER)
        .with(7, graph.with(2, title))
        .with(8, new Message().with(1, "").with(2, OPSET))
        .with(8, new Message().with(1, ML).with(2, ML_OPSET))
        .build()
        .writeTo(out);
  }
}
