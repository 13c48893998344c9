package io.millrace.connectors.web;

import static io.millrace.connectors.servers.MockWeb.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.millrace.connectors.SourceFixture;
import io.millrace.connectors.access.Observations;
import io.millrace.connectors.access.WorkspaceSources;
import io.millrace.connectors.retry.Retries;
import io.millrace.connectors.servers.MockWeb;
import io.millrace.mashup.Queries;
import io.millrace.mashup.value.Cancellation;
import io.millrace.mashup.value.Evaluation;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.MError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebContentsTest extends SourceFixture {
    private static String text(String arguments) {
        return "Text.FromBinary(Web.Contents(" + arguments + "))";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            '~/a b/å'                                              | /a%20b/%C3%A5
            '~/a/', [RelativePath = '/b']                          | /a/b
            '~/a?x=1', [RelativePath = 'b?y=2', Query = [z = '3']] | /a/b?y=2&x=1&z=3
            '~/a', [Query = [q = 'x&y z+', n = {'1', '2'}, e = {}]] | /a?q=x%26y%20z%2B&n=1&n=2
            '~/a#top', [Query = [x = '1']]                         | /a?x=1
            '~/a', [CredentialQuery = [x = '1']]                   | /a?x=1
            '~/a/http://b/c'                                       | /a/http://b/c
            Text.Replace('~/a', '://', '://ana:x@')                | /a
            '~/a/../b?p=100%&f=[1]'                                | /b?p=100%25&f=%5B1%5D
            Text.TrimEnd('~/', '/') & '?q=a b'                     | /?q=a%20b
            Text.AfterDelimiter('~/a', '//')                       | /a
            """)
    void theUrlIsPutTogetherAndEscaped(String arguments, String target) {
        web.on(target, "ok");
        assertThat(json(text(arguments))).isEqualTo("'ok'");
        assertThat(web.targets()).containsExactly(target);
        assertThat(observed).containsExactly(Observations.LIVE);
    }

    @Test
    void contentIsPostedWithItsHeaders() {
        web.on("/a", "ok");
        json(
                text(
                        "'~/a', [Content = Text.ToBinary('å'), Headers = [#'Content-Type' = 'text/plain', Host = 'x', N = null]]"));
        MockWeb.Request sent = web.requests().get(0);
        assertThat(List.of(sent.method(), sent.body(), sent.headers().get("Content-Type")))
                .containsExactly("POST", "å", "text/plain");
    }

    @Test
    void metadataTellsOfAHandledStatus() {
        web.on(
                "/a",
                answer(429, "slow", "Content-Type", "text/csv; charset=utf-8", "ETag", "7", "X-RateLimit-Reset", "9"));
        assertThat(
                        json(
                                "let R = Web.Contents('~/a', [ManualStatusHandling = {429}]), M = Value.Metadata(R) in "
                                        + "{M[Response.Status], M[Content.Type], M[Headers][ETag], M[Headers][#'X-RateLimit-Reset'], Text.FromBinary(R)}"))
                .isEqualTo("[429,'text/csv','7','9','slow']");
        assertThat(web.requests()).hasSize(1);
    }

    @Test
    void webHeadersAsksForNoBody() {
        web.on("/a", answer(200, "", "ETag", "7"));
        assertThat(json("Web.Headers('~/a')[ETag]")).isEqualTo("'7'");
        assertThat(web.requests().get(0).method()).isEqualTo("HEAD");
    }

    @Test
    void aRequestIsMadeOnceUnlessItDiffersOrIsARetry() {
        web.on("/a", answer(200, "1"), answer(200, "2"), answer(200, "3"));
        assertThat(json(Stream.of(
                                "[]",
                                "[]",
                                "[Headers = [A = 'x'], ExcludedFromCacheKey = {'a'}]",
                                "[Headers = [A = 'x']]",
                                "[IsRetry = true]")
                        .map(options -> text("'~/a', " + options))
                        .collect(Collectors.joining(" & "))))
                .isEqualTo("'11123'");
    }

    @Test
    void aBusyServerIsAskedAgainEvenWithAPost() {
        web.on(
                "/a",
                answer(429, "", "Retry-After", "0"),
                answer(503, "", "Retry-After", "Sat, 01 Jan 2000 00:00:00 GMT"),
                answer(200, "ok"));
        assertThat(json(text("'~/a', [Content = #binary({1})]"))).isEqualTo("'ok'");
    }

    @Test
    void nothingIsSentBeforeRetryAfterHasPassedAndTheWaitCanBeCancelled() throws InterruptedException {
        web.on("/a", answer(429, "", "Retry-After", "200"), answer(200, "too early"));
        Cancellation cancellation = new Cancellation();
        try (WorkspaceSources sources = new WorkspaceSources(folder, map, credentials)) {
            CompletableFuture<String> reading = CompletableFuture.supplyAsync(() -> Evaluation.run(
                    cancellation,
                    () -> Queries.value(sources, text("\"" + web.url("/a") + "\""))
                            .asText()));
            while (web.requests().isEmpty()) {
                Thread.sleep(10);
            }
            // Longer than the pause that would be taken without the header.
            Thread.sleep(600);
            cancellation.cancel();
            assertThatThrownBy(reading::join).hasMessageContaining("cancelled");
        }
        assertThat(web.requests()).hasSize(1);
    }

    @Test
    void aBrokenServerIsAFaultAndAPostToItIsNotRepeated() {
        web.on("/a", answer(500, "", "Retry-After", "0"));
        assertFault(Fault.Reason.TRANSIENT, text("'~/a'"))
                .hasMessageContaining("500")
                .matches(fault -> !Retries.isWorthRetrying(fault), "has had its attempts");
        assertThat(web.requests()).hasSize(4);
        assertFault(Fault.Reason.TRANSIENT, text("'~/a', [Content = #binary({1})]"));
        assertThat(web.requests()).hasSize(5);
    }

    @Test
    void aWaitOfOverFiveMinutesEndsTheAttempts() {
        web.on("/a", answer(429, "", "Retry-After", "301"));
        assertFault(Fault.Reason.TRANSIENT, text("'~/a'"))
                .matches(fault -> !Retries.isWorthRetrying(fault), "has had its attempts");
        assertThat(web.requests()).hasSize(1);
    }

    @Test
    void aRequestThatGetsNoAnswerCanBeCancelled() throws InterruptedException {
        web.on("/a", MockWeb.SILENCE);
        Cancellation cancellation = new Cancellation();
        try (WorkspaceSources sources = new WorkspaceSources(folder, map, credentials)) {
            CompletableFuture<String> reading = CompletableFuture.supplyAsync(() -> Evaluation.run(
                    cancellation,
                    () -> Queries.value(sources, text("\"" + web.url("/a") + "\""))
                            .asText()));
            while (web.requests().isEmpty()) {
                Thread.sleep(10);
            }
            cancellation.cancel();
            assertThatThrownBy(reading::join).hasMessageContaining("cancelled");
        }
    }

    @Test
    void aRedirectKeepsAPostOnlyIfItsStatusSaysSo() {
        web.on("/a", answer(307, "", "Location", "/b"))
                .on("/b", answer(300, "", "Location", "/c"))
                .on("/c", "ok");
        assertThat(json(text("'~/a', [Content = Text.ToBinary('x'), Headers = [Mine = '1']]")))
                .isEqualTo("'ok'");
        assertThat(web.requests())
                .map(sent -> sent.method() + sent.body() + sent.headers().get("Mine"))
                .containsExactly("POSTx1", "POSTx1", "GET1");
    }

    @Test
    void aHeaderWithALineBreakIsNotSent() {
        assertThat(error(text("'~/a', [Headers = [A = 'x#(lf)B: y']]"))).contains("without line breaks");
        assertThat(web.requests()).isEmpty();
    }

    @Test
    void anUnknownEncodingAndAnEmptyAnswerAreLeftAsTheyAre() {
        web.on("/a", answer(200, "ok", "Content-Encoding", "UTF-8"))
                .on("/b", answer(200, "", "Content-Encoding", "gzip"));
        assertThat(json(text("'~/a'") + " & " + text("'~/b'"))).isEqualTo("'ok'");
    }

    @Test
    void halfAnAnswerIsNeverTakenForAll() {
        web.on("/a", answer(200, "ha", "Content-Length", "5"), answer(200, "whole"));
        assertThat(json(text("'~/a'"))).isEqualTo("'whole'");
    }

    @Test
    void silenceTimesOut() {
        web.on("/a", MockWeb.SILENCE);
        assertFault(Fault.Reason.TIMED_OUT, text("'~/a', [Timeout = #duration(0, 0, 0, 0.1)]"))
                .hasMessageContaining("Timeout option");
    }

    @Test
    void whatIsMissingOrMisspeltIsAnMError() {
        assertThat(json("(try " + text("'~/none?secret=1'") + ")[Error][[Reason], [Message]]"))
                .contains("DataSource.Error", "(404)")
                .doesNotContain("secret");
        assertThatThrownBy(() -> json(text("'~/a', [Header = []]")))
                .isInstanceOf(MError.class)
                .hasMessageContaining("Header");
    }

    @Test
    void redirectsAreFollowedUnlessHandledAndACircleEnds() {
        web.on("/a", answer(302, "moved", "Location", "b"))
                .on("/b", answer(303, "", "Location", "?v=2"))
                .on("/b?v=2", "ok")
                .on("/c", answer(307, "", "Location", "/c"));
        assertThat(json(text("'~/a'") + " & " + text("'~/a', [ManualStatusHandling = {302}]")))
                .isEqualTo("'okmoved'");
        assertFault(Fault.Reason.LIMIT, text("'~/c'")).hasMessageContaining("20 times");
    }

    @ParameterizedTest
    @CsvSource({"gzip, false", "deflate, false", "deflate, true"})
    void aPackedAnswerIsUnpacked(String encoding, boolean bare) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = encoding.equals("gzip")
                ? new GZIPOutputStream(packed)
                : new DeflaterOutputStream(packed, new Deflater(6, bare))) {
            out.write("rows".getBytes(StandardCharsets.UTF_8));
        }
        web.on("/a", new MockWeb.Answer(200, packed.toByteArray(), List.of("Content-Encoding", encoding)));
        assertThat(json(text("'~/a'"))).isEqualTo("'rows'");
    }

    @Test
    void mapSendsAUrlToAnotherOrToAFolder() throws IOException {
        write("copy/a b.csv", "file");
        web.on("/new/a?x=1", "moved");
        map.putAll(Map.of(
                web.url("/old"),
                web.url("/new/"),
                web.url("/files"),
                "copy",
                web.url("/uri"),
                folder.toUri() + "copy"));
        assertThat(json(text("'~/old/a?x=1'"))).isEqualTo("'moved'");
        assertThat(json(text("'~/files/a%20b.csv?raw=true'") + " & " + text("'~/uri/a b.csv?raw=true'")))
                .isEqualTo("'filefile'");
        assertThat(observed).isNotEmpty().allMatch(Observations::stillHolds);
        write("outside.csv", "other");
        assertThat(json("try " + text("'~/files/../outside.csv'") + " otherwise 404"))
                .isEqualTo("404");
        assertThat(web.requests()).hasSize(1);
    }

    @Test
    void aPostIsSentAgainAfterAGatewaysTimeout() {
        web.on("/post", MockWeb.answer(504, "", "Retry-After", "0"), MockWeb.answer(200, "done"));
        assertThat(json("Text.FromBinary(Web.Contents('~/post', [Content = Text.ToBinary('x')]))"))
                .isEqualTo("'done'");
        assertThat(web.requests()).extracting(MockWeb.Request::body).containsExactly("x", "x");
    }

    @Test
    void multipleChoicesWithALocationIsARedirect() {
        web.on("/either", MockWeb.answer(300, "", "Location", "/this")).on("/this", "chosen");
        assertThat(json("Text.FromBinary(Web.Contents('~/either'))")).isEqualTo("'chosen'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Query = [page = _]", "Headers = [Page = _]", "Content = Text.ToBinary(_)"})
    void differentRequestsNeverGetOneMappedFile(String option) throws IOException {
        write("api/orders", "first");
        map.put(web.url(""), "api");
        String pages =
                "List.Transform(%s, each try Text.FromBinary(Web.Contents('~/orders', [" + option + "])) otherwise '')";
        assertThat(json(pages.formatted("{'1', '1'}"))).isEqualTo("['first','first']");
        Fault refusal = catchThrowableOfType(Fault.class, () -> json(pages.formatted("{'1', '2'}")));
        assertThat(refusal).hasMessageContaining("would all get the file");

        write("api/" + refusal.getMessage().replaceFirst("(?s).*takes the name '([^']+)'.*", "$1"), "second");
        assertThat(json(pages.formatted("{'1', '2'}"))).isEqualTo("['first','second']");
    }

    @Test
    void aMappedPageIsNamedWithItsQuery() throws IOException {
        write("api/orders@page=1", "first");
        write("api/orders@page=2&from=a%2Fb", "second");
        map.put(web.url(""), "api");
        assertThat(
                        json(
                                "List.Transform({'1', '2&from=a/b', '3'}, each try Text.FromBinary(Web.Contents('~/orders?page=' & _)) otherwise null)"))
                .isEqualTo("['first','second',null]");
        assertThat(observed).isNotEmpty().allMatch(Observations::stillHolds);
    }
}
