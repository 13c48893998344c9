package io.millrace.mashup.syntax;

import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The syntax tree of an M expression. */
public sealed interface Expr {
    Site site();

    record Literal(Site site, Value value) implements Expr {}

    /** @param inclusive whether it is written with {@code @}, and so can name the variable being defined */
    record Identifier(Site site, String name, boolean inclusive) implements Expr {}

    record SectionAccess(Site site, String section, String member) implements Expr {}

    record NotImplemented(Site site) implements Expr {}

    record Unary(Site site, UnaryOp operator, Expr operand) implements Expr {}

    record Binary(Site site, BinaryOp operator, Expr left, Expr right) implements Expr {}

    record Is(Site site, Expr operand, TypeValue type) implements Expr {}

    record As(Site site, Expr operand, TypeValue type) implements Expr {}

    record If(Site site, Expr condition, Expr whenTrue, Expr whenFalse) implements Expr {}

    record Let(Site site, List<Binding> variables, Expr body) implements Expr {}

    record RecordOf(Site site, List<Binding> fields) implements Expr {}

    record ListOf(Site site, List<Item> items) implements Expr {}

    /** Both {@code (x) => body} and {@code each body}. The type holds the parameters. */
    record Lambda(Site site, TypeValue type, Expr body) implements Expr {}

    record Invoke(Site site, Expr function, List<Expr> arguments) implements Expr {}

    record FieldAccess(Site site, Expr target, String field, boolean optional) implements Expr {}

    record Projection(Site site, Expr target, List<String> fields, boolean optional) implements Expr {}

    record ItemAccess(Site site, Expr target, Expr selector, boolean optional) implements Expr {}

    record Raise(Site site, Expr error) implements Expr {}

    /** @param handler a function of the error or of nothing; {@code otherwise x} is {@code catch () => x} */
    record Try(Site site, Expr body, @Nullable Lambda handler) implements Expr {}

    record NullableType(Site site, Expr inner) implements Expr {}

    record ListType(Site site, Expr item) implements Expr {}

    record RecordType(Site site, List<TypeMember> fields, boolean open) implements Expr {}

    record TableType(Site site, Expr row) implements Expr {}

    record FunctionType(Site site, List<TypeMember> parameters, Expr returned) implements Expr {}

    record Binding(String name, Expr value) {}

    /** One item of a list, or the range {@code first..last}. */
    record Item(Expr first, @Nullable Expr last) {}

    record TypeMember(String name, Expr type, boolean optional) {}
}
