package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.partitions.live.StateReader;
import io.millrace.partitions.live.StateWriter;
import io.millrace.streaming.definition.StreamPlan;
import io.millrace.streaming.event.EventDecoder;
import io.millrace.streaming.event.Field;
import io.millrace.streaming.process.Pipeline;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StepsTest {
    private static Driver over(String fields, String step) {
        return new Driver("inputs: {in: {type: http, fields: {" + fields + "}}}\nsteps: {step: {from: in, " + step
                + "}}\noutputs: {Out: step}");
    }

    @Test
    void fieldsAreKeptAddedAndRenamed() {
        Driver driver = over("car: {make: text, kg: int}, toll: float, plate: text", """
                manageFields: {remove: [car], rename: {plate: id}, add: {make: 'Text.Upper([car][make])', tons: '[car][kg] / 1000',
                  toll: {expression: '[toll] * 100', type: int}}}""");
        driver.send(
                "in",
                "{\"car\": {\"make\": \"kia\", \"kg\": \"1500\"}, \"toll\": 2.5, \"plate\": 7.10, \"other\": [1]}");
        assertThat(driver.lines("id", "make", "tons", "toll")).containsExactly("7.10 KIA 1.5 250");
    }

    @Test
    void anEventThatFailsIsReportedAndTheOthersGoOn() {
        Driver driver = over("t: text", "filter: 'Number.FromText([t]) > 1'")
                .send("in", "[{\"t\":\"2\"},{\"t\":\"x\"},{\"t\":null},{\"t\":\"3\"}]");
        assertThat(driver.lines("t")).containsExactly("2", "3");
        assertThat(driver.errors)
                .singleElement()
                .asString()
                .startsWith("step: ")
                .endsWith("{\"t\":\"x\"}");
    }

    @Test
    void anExpressionCannotReadASource() {
        Driver driver = over("t: text", "manageFields: {add: {size: 'Binary.Length(File.Contents([t]))'}}")
                .send("in", "{\"t\":\"pom.xml\"}");
        assertThat(driver.lines("size")).isEmpty();
        assertThat(driver.errors).singleElement().asString().contains("Data sources cannot be read here");
    }

    @Test
    void aBrokenLineDoesNotTakeItsNeighboursWithIt() {
        Driver driver = over("n: int, at: datetime", "filter: 'true'")
                .send(
                        "in",
                        "\uFEFF{\"n\":1}\r\n{\"n\":\r\n{\"n\":2.5}\n42\n\n{\"n\":3,\"at\":\"2024-02-30\"}\n{\"n\":9007199254740993,\"at\":\"1970-01-01T02:00:01.1234567+02:00\"}");
        assertThat(driver.lines("n", "at")).containsExactly("1 null", "9007199254740993 1.123456");
        assertThat(driver.errors).hasSize(4);
        assertThat(driver.errors.get(0)).contains("not valid JSON").endsWith("{\"n\":");
        assertThat(driver.errors.get(1))
                .isEqualTo("in: The field 'n' has the type int, so it cannot hold 2.5. {\"n\":2.5}");
    }

    @Test
    void noBytesStopAStream() {
        Random random = new Random(1);
        String sound =
                "{\"at\":\"9999-12-31T23:59:59Z\",\"r\":{\"x\":[1,1e999]},\"f\":1e308,\"d\":\"1.02:00:00\",\"t\":\"é\\ud800\",\"b\":true,\"m\":1.5}";
        StreamPlan plan = Driver.plan(
                "inputs: {in: {type: http, fields: {at: datetime, r: record, f: float, d: duration, t: text, b: bool, m: decimal}}}\noutputs: {Out: in}");
        List<Field> fields = plan.inputs().get("in").fields();
        EventDecoder.Decoded decoded = new EventDecoder.Decoded();
        for (int i = 0; i < 5000; i++) {
            byte[] bytes = sound.getBytes(StandardCharsets.UTF_8);
            for (int changes = random.nextInt(3); changes > 0; changes--) {
                bytes[random.nextInt(bytes.length)] = random.nextBoolean()
                        ? (byte) random.nextInt()
                        : (byte) "09e-.\"[]{}\0".charAt(random.nextInt(11));
            }
            new EventDecoder(fields, false).decode(bytes, decoded);
        }
        assertThat(decoded.rows().size() + decoded.rejects().size()).isGreaterThanOrEqualTo(5000);
        assertThat(decoded.rows()).isNotEmpty();
        decoded.rows().forEach(row -> {
            IntStream.range(0, row.length).forEach(i -> fields.get(i).type().toStored(row[i]));
            assertThat(Pipeline.json(
                            fields, new StateReader(new StateWriter().row(row).toBytes()).row()))
                    .isEqualTo(Pipeline.json(fields, row));
        });
    }

    @Test
    void sumsAreExact() {
        Driver driver = over(
                "f: float, i: int",
                "groupBy: {window: {type: snapshot}, aggregates: {f: sum(f), i: sum(i), spread: var(i)}}");
        driver.send(
                "in",
                "{\"f\":1e300,\"i\":9007199254740993} {\"f\":0.5,\"i\":9007199254740995} {\"f\":1e16} {\"f\":-1e300} {\"f\":-1e16}");
        assertThat(driver.finish().lines("f", "i", "spread")).containsExactly("0.5 18014398509481988 2");
    }

    @Test
    void aSumThatOverflowsIsReported() {
        Driver driver = over("i: int", "groupBy: {window: {type: snapshot}, aggregates: {total: sum(i), n: count()}}");
        assertThat(driver.send("in", "{\"i\":9223372036854775807}{\"i\":1}")
                        .finish()
                        .lines("total", "n"))
                .containsExactly("null 2");
        assertThat(driver.errors).singleElement().asString().contains("'total' has the type int");
    }

    @Test
    void aUnionKeepsTheFieldsThatAllItsSourcesShare() {
        Driver driver = new Driver("""
                inputs: {a: {type: http, fields: {x: int, y: text, z: int}}, b: {type: http, fields: {z: int, y: int, x: int}}}
                steps: {both: {union: [a, b]}}
                outputs: {Out: both}""");
        assertThat(driver.send("a", "{\"x\":1,\"z\":2}")
                        .send("b", "{\"x\":3,\"z\":4}")
                        .lines("x", "z"))
                .containsExactly("1 2", "3 4");
    }

    @Test
    void fieldsAreDetectedFromASample() {
        StreamPlan plan = Driver.plan("""
                inputs:
                  in:
                    type: http
                    sample: [{at: 2024-01-01T00:00:00Z, n: 1, x: 1, car: {make: a}, ok: true, tags: [a], none: null}, {x: 1.5, car: {kg: 2}}]
                    fields: {n: float}""");
        assertThat(Field.declaration(plan.inputs().get("in").fields())
                        .toString()
                        .replace("\"", ""))
                .isEqualTo("{at:datetime,n:float,x:float,car:{make:text,kg:int},ok:bool,tags:list,none:text}");
    }
}
