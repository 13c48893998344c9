package io.millrace.mashup.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.syntax.Parser;
import io.millrace.mashup.syntax.Source;
import io.millrace.mashup.value.Evaluation;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxNodeTest {
    private static Expr parse(String m) {
        return Evaluation.run(() -> Parser.parseExpression(new Source("test", m)));
    }

    private static SyntaxNode read(String m) {
        return NameScope.ofQueries(Map.of("Q", parse("\"query\""), "R", parse("Q")))
                .read(parse(m));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            R                                 | query
            let Q = "step" in Q               | step
            let Q = Q in Q                    | query
            let Q = "step" in R               | query
            let Q = "step" in Section1!Q      | query
            let a = let Q = "in" in Q in Q    | query
            let Q = let b = Q in b in Q       | query
            let Q = @Q in Q                   |
            let a = b, b = a in a             |
            """)
    void aNameResolvesAsItDoesWhenTheMRuns(String m, String text) {
        assertThat(read(m).resolve(node -> Optional.empty()).literalText()).isEqualTo(Optional.ofNullable(text));
    }

    @Test
    void parametersAndFieldsHideQueriesAndTheLibrary() {
        SyntaxNode node = read("{(Q, Text.From) => Text.From(Q), [R = 1, b = R], Text.Upper(Q)}");
        assertThat(node.walk().map(SyntaxNode::queryName).filter(name -> !name.isEmpty()))
                .containsExactly("Q");
        assertThat(node.walk().map(SyntaxNode::calledFunction).filter(name -> !name.isEmpty()))
                .containsExactly("Text.Upper");
    }
}
