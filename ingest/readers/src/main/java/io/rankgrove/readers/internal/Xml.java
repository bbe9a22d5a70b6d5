package io.rankgrove.readers.internal;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.exc.WstxEOFException;
import com.ctc.wstx.stax.WstxInputFactory;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/** Streams the elements of an XML document. A DTD is skipped, so no entity is ever resolved. */
public final class Xml {

  private final XMLStreamReader stream;

  private Xml(XMLStreamReader stream) {
    this.stream = stream;
  }

  /** Reads a document, starting on its root element. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(Xml xml) throws XMLStreamException;
  }

  /** Runs a reader, and puts the line and the column before whatever it complains of. */
  public static <T> T read(InputStream in, Limits limits, Reader<T> reader) throws IOException {
    InputStream content = new BufferedInputStream(in);
    int blankLines = skipBlankLines(content);
    Xml xml = null;
    try {
      xml = new Xml(factory(limits).createXMLStreamReader(content));
      xml.nextChild();
      return reader.read(xml);
    } catch (XMLStreamException e) {
      String cause =
          e instanceof WstxEOFException || e.getCause() instanceof EOFException
              ? "the XML ends too early; it was cut short or is still being written"
              : String.valueOf(e.getMessage()).lines().findFirst().orElse("not XML");
      throw ReadErrors.at(placeOf(xml, blankLines), new BadInputException(cause, e));
    } catch (BadInputException e) {
      throw ReadErrors.at(placeOf(xml, blankLines), e);
    }
  }

  /** Moves to the next tag; true if it opens an element, false if it closes one. */
  public boolean nextChild() throws XMLStreamException {
    while (stream.next() != XMLStreamConstants.START_ELEMENT) {
      if (stream.isEndElement()) {
        return false;
      }
    }
    return true;
  }

  /** Moves from an element's start to its end. */
  public void skip() throws XMLStreamException {
    for (int open = 1; open > 0; ) {
      open += nextChild() ? 1 : -1;
    }
  }

  public String name() {
    return stream.getLocalName();
  }

  public void expectRoot(String name) {
    if (!name().equals(name)) {
      throw new BadInputException("the root element is <" + name() + ">, not <" + name + ">");
    }
  }

  /** Empty if the element lacks it. */
  public String attribute(String name) {
    return Objects.requireNonNullElse(stream.getAttributeValue(null, name), "");
  }

  /** An attribute that must be a whole number, not negative. */
  public int number(String attribute) {
    return parse(attribute(attribute), "'" + attribute + "' of <" + name() + ">");
  }

  /** The element's text; moves to its end. */
  public String text() throws XMLStreamException {
    return stream.getElementText().strip();
  }

  /** The element's text, which must be a whole number, not negative; moves to its end. */
  public int textAsNumber() throws XMLStreamException {
    return parse(text(), "<" + name() + ">");
  }

  private static int parse(String text, String what) {
    return Decimals.count(text)
        .orElseThrow(
            () ->
                new BadInputException(
                    "%s must be a whole number from 0 to 999,999,999, not '%.40s'"
                        .formatted(what, text)));
  }

  /** XML allows nothing before its declaration. */
  private static int skipBlankLines(InputStream in) throws IOException {
    for (int lines = 0; ; ) {
      in.mark(1);
      int next = in.read();
      if (!Character.isWhitespace(next)) {
        in.reset();
        return lines;
      }
      lines += next == '\n' ? 1 : 0;
    }
  }

  private static String placeOf(@Nullable Xml xml, int blankLines) {
    if (xml == null) {
      return "line " + (blankLines + 1);
    }
    Location at = xml.stream.getLocation();
    return "line " + (blankLines + at.getLineNumber()) + ", column " + at.getColumnNumber();
  }

  private static XMLInputFactory factory(Limits limits) {
    XMLInputFactory factory = new WstxInputFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    // Above the depth of any allowed tree, so that readers refuse a deep one in their own words.
    long nesting = 4 * Math.min(limits.get(Limit.DEPTH), Integer.MAX_VALUE / 8) + 64;
    factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, (int) nesting);
    return factory;
  }
}
