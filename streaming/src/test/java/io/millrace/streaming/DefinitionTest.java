package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.streaming.definition.StreamPlan;
import io.millrace.workspaces.settings.Setting;
import io.millrace.workspaces.settings.YamlJson;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DefinitionTest {
    private static final String INPUTS =
            "inputs:\n  in: {type: http, fields: {at: datetime, k: text, v: float, n: int, car: {make: text}}}\n";

    private static List<String> errors(String yaml) {
        return Driver.plan(yaml).errors().stream()
                .map(error -> error.describe("S"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            from: inn, filter: 'true'                                 | Did you mean 'in'?
            from: step, filter: 'true'                                | cannot form a circle
            from: in                                                  | exactly one of
            from: in, filter: '[vv] > 0'                              | There is no field 'vv'
            from: in, filter: '[car][mark] = 1'                       | The only field is 'make'
            from: in, filter: 'v > 0'                                 | A field is written in brackets
            from: in, filter: '[v] + 1'                               | must give true or false
            from: in, filter: [v]                                     | put quotes around it
            from: in, manageFields: {rename: {k: V}}                  | two fields named
            from: in, manageFields: {add: {x: 'List.First({1})'}}     | cannot be told from its expression
            from: in, groupBy: {window: {type: tumbling}, aggregates: {x: count()}}            | 'size' needs a value
            from: in, groupBy: {window: {type: tumbling, size: 8d}, aggregates: {x: count()}}  | at most 7 days
            from: in, groupBy: {window: {type: sliding, size: 10}, aggregates: {x: count()}}   | such as 500ms
            from: in, groupBy: {window: {type: snapshot}, aggregates: {x: sum(k)}}             | needs a number
            from: in, groupBy: {window: {type: snapshot}, aggregates: {x: median(v)}}          | There is no aggregate
            from: in, groupBy: {window: {type: snapshot}, aggregates: {x: percentileCont(v, 0.5)}}  | quotes around it
            from: in, groupBy: {window: {type: snapshot}, aggregates: {x: 'percentileCont(v, 95)'}} | from 0 to 1
            from: in, groupBy: {keys: car, window: {type: snapshot}, aggregates: {x: count()}} | cannot be compared
            from: in, join: {with: in, on: {k: v}, within: 1s}        | would never match
            from: in, join: {with: in, on: k}                         | 'within' must be
            union: [in]                                               | two or more
            """)
    void aMistakeIsReportedAtItsStep(String step, String message) {
        assertThat(errors(INPUTS + "steps:\n  step: {" + step
                        + "}\n  after: {from: step, filter: 'true'}\noutputs: {Out: after}"))
                .singleElement()
                .asString()
                .startsWith("S:4: step 'step': ")
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [n] * 2 + 1                          | int
            [n] / 2                              | float
            if [v] > 1 then "high" else null     | text
            [at] - EventTime                     | duration
            [at] + #duration(0, 1, 0, 0)         | datetime
            Date.From([at])                      | date
            Time.Hour([at])                      | int
            try Number.From([k]) otherwise 0     | float
            each [car]                           | record
            List.MatchesAny({[a = 1]}, each [a] = 1) | bool
            """)
    void anAddedFieldsTypeFollowsFromItsExpression(String expression, String type) {
        StreamPlan plan = Driver.plan(INPUTS + "steps: {s: {from: in, manageFields: {keep: [], add: {x: '" + expression
                + "'}}}}\noutputs: {Out: s}");
        assertThat(plan.complete("S").nodes().get("s").fields())
                .extracting(field -> field.type().label())
                .containsExactly(type);
    }

    @Test
    void everyWrongPartIsReportedAndTheRestIsStillPlanned() {
        String yaml = INPUTS
                + "  other: {type: kafka, topic: t}\nsteps:\n  fine: {from: in, filter: 'true'}\noutputs: {Out: nowhere}\nretension: 1h";
        assertThat(Driver.plan(yaml).errors())
                .extracting(error -> error.section() + "/" + error.name() + ":" + error.line())
                .containsExactly("/:7", "inputs/other:3", "outputs/Out:6");
        assertThat(Driver.plan(yaml).nodes()).containsOnlyKeys("in", "fine");
    }

    @Test
    void whatIsNotADefinitionIsRefused() {
        assertThat(errors("steps:\n  s:\n    filter: [toll] > 0\n"))
                .singleElement()
                .asString()
                .contains("S:3", "needs quotes");
        assertThat(errors("a: &a [*a]")).singleElement().asString().contains("not valid YAML");
        assertThat(errors("- 1")).hasSize(1);
        assertThat(errors("")).hasSize(2);
    }

    @Test
    void yamlAndJsonAreTheSameDocument() {
        JsonNode tree = YamlJson.toJson(Setting.parse(
                "a: {on: no, zip: 007, n: 12, x: 1.5, quoted: '12', m: '[v] > \"#1\"', secret: ${KEY}, none: null, t: true, e: ''}",
                "S"));
        assertThat(tree.toString()).contains("\"on\":\"no\",\"zip\":\"007\",\"n\":12,\"x\":1.5,\"quoted\":\"12\"");
        assertThat(YamlJson.toJson(Setting.parse(YamlJson.toYaml(tree), "S"))).isEqualTo(tree);
    }
}
