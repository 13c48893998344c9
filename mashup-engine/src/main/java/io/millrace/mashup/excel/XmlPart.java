package io.millrace.mashup.excel;

import io.millrace.mashup.culture.NumberParser;
import io.millrace.mashup.markup.XmlReaders;
import io.millrace.mashup.value.MError;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** One pass over an XML part of a workbook. Names are matched without their namespace, which differs in strict files. */
final class XmlPart implements AutoCloseable {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private final String part;
    private final InputStream in;
    private final XMLStreamReader xml;

    XmlPart(String part, InputStream in) throws XMLStreamException {
        this.part = part;
        this.in = in;
        this.xml = XmlReaders.of(in);
    }

    /** Moves to the next start tag, if there is one. */
    boolean nextElement() {
        return nextWithin("");
    }

    /** Moves to the next start tag, unless the end tag of {@code parent} comes first. */
    boolean nextWithin(String parent) {
        try {
            while (xml.hasNext()) {
                int event = xml.next();
                if (event == XMLStreamConstants.START_ELEMENT) {
                    return true;
                }
                if (event == XMLStreamConstants.END_ELEMENT && name().equals(parent)) {
                    return false;
                }
            }
            return false;
        } catch (XMLStreamException e) {
            throw damaged(XmlReaders.describe(e));
        }
    }

    String name() {
        return xml.getLocalName();
    }

    /** Empty if it is absent. */
    String attribute(String name) {
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            if (xml.getAttributeLocalName(i).equals(name)) {
                return xml.getAttributeValue(i);
            }
        }
        return "";
    }

    int number(String attribute, int otherwise) {
        String text = attribute(attribute);
        long number = text.isEmpty() ? otherwise : NumberParser.plainLong(text);
        if (number != (int) number) {
            throw damaged("'" + text + "' is not a whole number");
        }
        return (int) number;
    }

    boolean flag(String attribute) {
        return attribute(attribute).equals("1") || attribute(attribute).equals("true");
    }

    String text() {
        try {
            return xml.getElementText();
        } catch (XMLStreamException e) {
            throw damaged(XmlReaders.describe(e));
        }
    }

    /** The runs of the current string element, without their phonetic guides. */
    String richText() {
        String element = name();
        StringBuilder text = new StringBuilder();
        boolean phonetic = false;
        while (nextWithin(element)) {
            phonetic |= name().equals("rPh");
            if (name().equals("t") && !phonetic) {
                text.append(text());
            }
        }
        return unescape(text.toString());
    }

    /** Excel writes characters that XML lacks, and carriage returns, as {@code _x000D_}. */
    static String unescape(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text)
                        .replaceAll(match ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))))
                : text;
    }

    MError damaged(String why) {
        return Archive.unreadable("its part " + part + " is damaged: " + why);
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
