package dev.backprop.datasets.xlsx;

import static java.util.Objects.requireNonNull;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.backprop.api.InputException;
import dev.backprop.api.Source;
import dev.backprop.datasets.text.Expansion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;

/**
 * The parts of a workbook that its sheets share, as ECMA-376 lays them out. Only the workbook part
 * and the sheets need be there. It lives in memory, and is thread-safe.
 */
final class XlsxPackage {
  private static final int MAX_BYTES = 1 << 30;
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final String file;
  private final byte[] bytes;
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<String> strings = new ArrayList<>();
  private final List<XlsxFormat> formats = new ArrayList<>();
  private boolean from1904;
  private boolean awaitsCalculation;

  /** The part is the name of its XML in the archive. */
  record Sheet(String name, boolean visible, String part) {}

  /** Hears the start of each element of a part. */
  interface Visitor {
    void visit(XMLStreamReader element) throws XMLStreamException;
  }

  XlsxPackage(Source source) {
    file = source.name();
    try (InputStream in = source.open()) {
      bytes = in.readNBytes(MAX_BYTES);
    } catch (IOException e) {
      throw InputException.unreadable(file, e);
    }
    if (bytes.length == MAX_BYTES) {
      throw new InputException(file + ": a workbook is limited to 1 GB; save the sheet as CSV");
    }
    try {
      requireProportion();
      readWorkbook(requireNonNull(links("").get("officeDocument")));
    } catch (IOException | XMLStreamException | RuntimeException e) {
      throw damaged(e);
    }
  }

  private ZipFile archive() throws IOException {
    return ZipFile.builder().setByteArray(bytes).get();
  }

  private void requireProportion() throws IOException {
    try (ZipFile zip = archive()) {
      long unpacked = 0;
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        try (InputStream in =
            new Expansion(zip.getInputStream(entry), () -> bytes.length, unpacked)) {
          unpacked += in.transferTo(OutputStream.nullOutputStream());
        }
      }
    }
  }

  /** The parts that a part refers to, by their ids and by the last word of their types. */
  private Map<String, String> links(String part) throws IOException, XMLStreamException {
    int name = part.lastIndexOf('/') + 1;
    Map<String, String> links = new HashMap<>();
    each(
        part.substring(0, name) + "_rels/" + part.substring(name) + ".rels",
        element -> {
          if (element.getLocalName().equals("Relationship")) {
            String target = attribute(element, "Target").replace('\\', '/');
            String path =
                FilenameUtils.normalize(
                    target.startsWith("/") ? target.substring(1) : part.substring(0, name) + target,
                    true);
            links.put(attribute(element, "Id"), path);
            links.put(attribute(element, "Type").replaceFirst(".*/", ""), path);
          }
        });
    return links;
  }

  private void readWorkbook(String part) throws IOException, XMLStreamException {
    Map<String, String> links = links(part);
    each(
        part,
        element -> {
          switch (element.getLocalName()) {
            case "sheet" ->
                sheets.add(
                    new Sheet(
                        attribute(element, "name"),
                        attribute(element, "state").matches("|visible"),
                        requireNonNull(links.get(attribute(element, "id")))));
            case "workbookPr" -> from1904 |= isTrue(attribute(element, "date1904"));
            case "calcPr" -> awaitsCalculation = isTrue(attribute(element, "fullCalcOnLoad"));
            default -> {}
          }
        });
    each(
        links.getOrDefault("sharedStrings", ""),
        element -> {
          if (element.getLocalName().equals("si")) {
            strings.add(text(element));
          }
        });
    Map<String, String> codes = new HashMap<>();
    each(
        links.getOrDefault("styles", ""),
        element -> {
          if (element.getLocalName().equals("numFmt")) {
            codes.put(attribute(element, "numFmtId"), attribute(element, "formatCode"));
          } else if (element.getLocalName().equals("cellXfs")) {
            within(
                element,
                style -> {
                  if (style.getLocalName().equals("xf")) {
                    String id = attribute(style, "numFmtId");
                    formats.add(
                        XlsxFormat.of(
                            id.isEmpty() ? 0 : Integer.parseInt(id), codes.getOrDefault(id, "")));
                  }
                });
          }
        });
  }

  static boolean isTrue(String attribute) {
    return attribute.equals("1") || attribute.equals("true");
  }

  /** In any namespace; empty if the element has none of that name. */
  static String attribute(XMLStreamReader element, String name) {
    for (int index = 0; index < element.getAttributeCount(); index++) {
      if (element.getAttributeLocalName(index).equals(name)) {
        return element.getAttributeValue(index);
      }
    }
    return "";
  }

  /** Visits what an element holds, and leaves the reader at its end. */
  static void within(XMLStreamReader xml, Visitor visitor) throws XMLStreamException {
    String name = xml.getLocalName();
    for (int event;
        (event = xml.next()) != XMLStreamConstants.END_ELEMENT
            || !xml.getLocalName().equals(name); ) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        visitor.visit(xml);
      }
    }
  }

  /** The runs of a rich text, without their phonetic guides. */
  static String text(XMLStreamReader xml) throws XMLStreamException {
    StringBuilder text = new StringBuilder();
    within(
        xml,
        element -> {
          if (element.getLocalName().equals("t")) {
            text.append(element.getElementText());
          } else if (element.getLocalName().equals("rPh")) {
            within(element, guide -> {});
          }
        });
    return text.indexOf("_x") < 0
        ? text.toString()
        : ESCAPE
            .matcher(text)
            .replaceAll(escape ->
                Matcher.quoteReplacement(
                    Character.toString(Integer.parseInt(escape.group(1), 16))));
  }

  /** Starts on a part. The archive is in memory, so nothing need be closed. */
  XMLStreamReader open(String part) throws IOException, XMLStreamException {
    ZipFile zip = archive();
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    return factory.createXMLStreamReader(zip.getInputStream(requireNonNull(zip.getEntry(part))));
  }

  private void each(String part, Visitor visitor) throws IOException, XMLStreamException {
    try (ZipFile zip = archive()) {
      if (zip.getEntry(part) == null) {
        return;
      }
    }
    for (XMLStreamReader xml = open(part); xml.hasNext(); ) {
      if (xml.next() == XMLStreamConstants.START_ELEMENT) {
        visitor.visit(xml);
      }
    }
  }

  InputException damaged(Exception cause) {
    return cause instanceof Expansion.Excess excess
        ? InputException.unreadable(file, excess)
        : new InputException(
            file
                + ": this is not an .xlsx workbook, or it is damaged or has a password; save it"
                + " again as .xlsx or as CSV",
            cause);
  }

  List<Sheet> sheets() {
    return sheets;
  }

  String sharedString(int index) {
    return strings.get(index);
  }

  XlsxFormat format(int style) {
    return style < formats.size() ? formats.get(style) : XlsxFormat.GENERAL;
  }

  /** The day that a date's number counts from. Excel's 29 February 1900 moves it back a day. */
  LocalDate dayZero() {
    return from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30);
  }

  /** Whether its writer left the formulas for a spreadsheet to work out. */
  boolean awaitsCalculation() {
    return awaitsCalculation;
  }
}
