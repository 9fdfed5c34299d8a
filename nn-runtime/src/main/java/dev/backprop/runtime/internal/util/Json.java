package dev.backprop.runtime.internal.util;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.jr.ob.JSON;
import tools.jackson.jr.ob.JacksonJrExtension;
import tools.jackson.jr.ob.api.ExtensionContext;
import tools.jackson.jr.ob.api.ReaderWriterModifier;
import tools.jackson.jr.ob.api.ReaderWriterProvider;
import tools.jackson.jr.ob.api.ValueReader;
import tools.jackson.jr.ob.api.ValueWriter;
import tools.jackson.jr.ob.impl.JSONReader;
import tools.jackson.jr.ob.impl.JSONWriter;

/**
 * Binds records to the JSON that Backprop writes for itself. A component that is null is left out,
 * NaN and the infinities are text, and an enum is spelt as in a pipeline.
 */
public final class Json {
  private static final JSON BINDER =
      JSON.builder()
          .enable(JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
          .disable(JSON.Feature.USE_IS_GETTERS)
          .register(new Spellings())
          .build();

  private Json() {}

  public static String write(Object value) {
    return BINDER.asString(value);
  }

  public static byte[] bytes(Object value) {
    return BINDER.asBytes(value);
  }

  public static <T> T read(String json, Class<T> type) {
    return BINDER.beanFrom(type, json);
  }

  /** Binds the keys of an object that was read without a type. Others are passed over. */
  public static <T> T bind(Map<String, ?> object, Class<T> type) {
    return read(write(object), type);
  }

  /** The components of a record, by name. */
  public static Map<String, Object> object(Record record) {
    return BINDER.mapFrom(write(record));
  }

  private static final class Spellings extends JacksonJrExtension {
    @Override
    protected void register(ExtensionContext context) {
      // Jackson asks no provider about a record's component whose type it has a writer for.
      context.appendModifier(
          new ReaderWriterModifier() {
            @Override
            public @Nullable ValueWriter overrideStandardValueWriter(
                JSONWriter writer, Class<?> type, int standard) {
              return scalar(type);
            }
          });
      context.appendProvider(
          new ReaderWriterProvider() {
            @Override
            public @Nullable ValueReader findValueReader(JSONReader reader, Class<?> type) {
              return scalar(type);
            }

            @Override
            public @Nullable ValueWriter findValueWriter(JSONWriter writer, Class<?> type) {
              return scalar(type);
            }
          });
    }

    private static @Nullable Scalar scalar(Class<?> type) {
      if (type == OptionalDouble.class) {
        return new Scalar(
            type,
            text ->
                text.isEmpty()
                    ? OptionalDouble.empty()
                    : OptionalDouble.of(Double.parseDouble(text)),
            value ->
                ((OptionalDouble) value).stream().mapToObj(Double::toString).findAny().orElse(""));
      }
      Function<Object, String> spelling = value -> Suggestions.folded(((Enum<?>) value).name());
      return !type.isEnum()
          ? null
          : new Scalar(
              type,
              text ->
                  Stream.of(type.getEnumConstants())
                      .filter(constant -> spelling.apply(constant).equals(text))
                      .findAny()
                      .orElseThrow(),
              spelling);
    }
  }

  /** A type that is written as text. */
  private static final class Scalar extends ValueReader implements ValueWriter {
    private final Function<String, Object> parser;
    private final Function<Object, String> printer;

    Scalar(Class<?> type, Function<String, Object> parser, Function<Object, String> printer) {
      super(type);
      this.parser = parser;
      this.printer = printer;
    }

    @Override
    public Object read(JSONReader reader, JsonParser in) {
      return parser.apply(in.getString());
    }

    @Override
    public void writeValue(JSONWriter writer, JsonGenerator out, Object value) {
      out.writeString(printer.apply(value));
    }
  }
}
