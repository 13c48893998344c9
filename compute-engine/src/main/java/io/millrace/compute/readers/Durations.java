package io.millrace.compute.readers;

import io.millrace.mashup.error.ErrorCode;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** SQL sees a duration as text, in which 9 days come after 11. So a query may show and match one, but not order it. */
final class Durations {
    /** A length of text that no other column has, by which a duration is known through aliases and subqueries. */
    private static final int MARK = 4099;

    private static final Set<SqlKind> ORDERING = EnumSet.of(
            SqlKind.MIN,
            SqlKind.MAX,
            SqlKind.BETWEEN,
            SqlKind.LESS_THAN,
            SqlKind.LESS_THAN_OR_EQUAL,
            SqlKind.GREATER_THAN,
            SqlKind.GREATER_THAN_OR_EQUAL);

    private Durations() {}

    static RelDataType type(RelDataTypeFactory types) {
        return types.createTypeWithNullability(types.createSqlType(SqlTypeName.VARCHAR, MARK), true);
    }

    static void refuseOrdering(SqlCall call, SqlValidator validator) {
        if (call instanceof SqlSelect select) {
            typeWindowKeys(select, validator);
        }
        Stream<SqlNode> ordered = Stream.empty();
        if (call instanceof SqlSelect select && select.getOrderList() != null) {
            ordered = select.getOrderList().stream().map(key -> selected(bare(key), select));
        } else if (call instanceof SqlWindow window) {
            ordered = window.getOrderList().stream().map(Durations::bare);
        } else if (ORDERING.contains(call.getKind()) || isCastToNumber(call, validator)) {
            ordered = call.getOperandList().stream();
        }
        if (ordered.map(validator::getValidatedNodeTypeIfKnown)
                .anyMatch(type -> type != null && SqlTypeUtil.isCharacter(type) && type.getPrecision() == MARK)) {
            throw ErrorCode.INVALID_QUERY.because(
                    "SQL sees a duration as text, so it cannot sort, compare or add durations. Add a column of numbers in "
                            + "M, such as with Duration.TotalHours, and use that.");
        }
    }

    /** Validation does not keep the types of a window's keys. */
    private static void typeWindowKeys(SqlSelect select, SqlValidator validator) {
        select.getSelectList().accept(new SqlBasicVisitor<Void>() {
            @Override
            public @Nullable Void visit(SqlCall call) {
                if (call instanceof SqlWindow window) {
                    window.getOrderList()
                            .forEach(key -> validator.deriveType(validator.getSelectScope(select), bare(key)));
                }
                return call instanceof SqlSelect ? null : super.visit(call);
            }
        });
    }

    private static boolean isCastToNumber(SqlCall call, SqlValidator validator) {
        RelDataType type = validator.getValidatedNodeTypeIfKnown(call);
        return call.getKind() == SqlKind.CAST && type != null && !SqlTypeUtil.isCharacter(type);
    }

    private static SqlNode bare(SqlNode key) {
        return key.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
                ? bare(((SqlCall) key).operand(0))
                : key;
    }

    /** A sort key may be the position or the alias of a selected column. */
    private static SqlNode selected(SqlNode key, SqlSelect select) {
        SqlNodeList items = select.getSelectList();
        for (int i = 0; i < items.size(); i++) {
            if ((key instanceof SqlNumericLiteral position && position.intValue(false) == i + 1)
                    || (key instanceof SqlIdentifier name
                            && name.isSimple()
                            && name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(items.get(i), i)))) {
                return SqlUtil.stripAs(items.get(i));
            }
        }
        return key;
    }
}
