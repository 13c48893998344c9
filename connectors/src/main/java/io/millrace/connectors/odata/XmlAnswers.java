package io.millrace.connectors.odata;

import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the small XML documents in which services describe themselves. */
public final class XmlAnswers {
    private XmlAnswers() {}

    /** @param what starts the message if the answer is not XML */
    public static Element parse(BinaryValue answer, String what) {
        try (InputStream in = answer.open()) {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(in).getDocumentElement();
        } catch (SAXException | ParserConfigurationException e) {
            throw MError.dataFormat(what + " is not valid XML: " + e.getMessage(), Value.NULL);
        } catch (IOException e) {
            throw answer.unreadable(e);
        }
    }

    public static List<Element> descendants(Element parent, String... names) {
        List<Element> found = new ArrayList<>();
        for (String name : names) {
            NodeList nodes = parent.getElementsByTagNameNS("*", name);
            IntStream.range(0, nodes.getLength()).forEach(i -> found.add((Element) nodes.item(i)));
        }
        return found;
    }
}
