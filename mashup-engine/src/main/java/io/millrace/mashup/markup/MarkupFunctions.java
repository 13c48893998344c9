package io.millrace.mashup.markup;

import io.millrace.mashup.library.Library;
import io.millrace.mashup.library.OptionNames;
import io.millrace.mashup.library.binary.LimitedStream;
import io.millrace.mashup.value.BinaryValue;
import io.millrace.mashup.value.TextValue;
import io.millrace.mashup.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Declares the functions that read XML and HTML. */
public final class MarkupFunctions implements Library.Family {
    /** A document is held in memory whole. */
    private static final long MAX_DOCUMENT_BYTES = 1L << 30;

    @Override
    public void declare(Library library) {
        library.function(
                "Xml.Document(contents as any, optional encoding as nullable number) as table",
                args -> XmlTables.hierarchy(List.of(XmlElement.parse(args.get(0), args.get(1)))));
        library.function(
                "Xml.Tables(contents as any, optional options as nullable record, optional encoding as nullable number) as table",
                args -> XmlTables.flattened(List.of(XmlElement.parse(args.get(0), args.get(2)))));
        library.function(
                "Html.Table(html as any, columnNameSelectorPairs as list, optional options as nullable record) as table",
                args -> {
                    OptionNames.check(args.options(2), "RowSelector");
                    return HtmlSelection.table(
                            html(args.get(0)), args.list(1), args.options(2).getOrNull("RowSelector"));
                });
        library.function("Web.Page(html as any) as table", args -> WebPage.parts(html(args.get(0))));
    }

    /** The bytes in memory, so that a parser's failure is always the document's fault and never the source's. */
    static BinaryValue document(Value contents) {
        BinaryValue binary = contents.asBinary();
        try (InputStream in = new LimitedStream(binary.open(), MAX_DOCUMENT_BYTES)) {
            return BinaryValue.of(in.readAllBytes());
        } catch (IOException e) {
            throw binary.unreadable(e);
        }
    }

    private static Document html(Value contents) {
        if (contents instanceof TextValue text) {
            return Jsoup.parse(text.text());
        }
        BinaryValue binary = document(contents);
        try {
            return Jsoup.parse(binary.open(), null, "");
        } catch (IOException e) {
            throw binary.unreadable(e);
        }
    }
}
