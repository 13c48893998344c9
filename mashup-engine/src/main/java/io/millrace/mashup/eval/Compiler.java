package io.millrace.mashup.eval;

import io.millrace.mashup.error.PluginFolders;
import io.millrace.mashup.syntax.Expr;
import io.millrace.mashup.value.FunctionValue;
import io.millrace.mashup.value.Kind;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.ListValue;
import io.millrace.mashup.value.LogicalValue;
import io.millrace.mashup.value.MError;
import io.millrace.mashup.value.MashupException;
import io.millrace.mashup.value.Names;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Site;
import io.millrace.mashup.value.Suggestions;
import io.millrace.mashup.value.TableValue;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns syntax into a tree of closures in which every name is already a slot or a global value. */
final class Compiler {
    private static final Names SUCCESS = Names.of("HasError", "Value");
    private static final Names FAILURE = Names.of("HasError", "Error");

    private final Globals globals;

    Compiler(Globals globals) {
        this.globals = globals;
    }

    Code compile(Expr expression, Scope scope) {
        if (expression instanceof Expr.Literal literal) {
            return new Code.Constant(literal.value());
        } else if (expression instanceof Expr.Identifier identifier) {
            return identifier(identifier, scope);
        } else if (expression instanceof Expr.SectionAccess access) {
            return global(globals.find(access), access.section() + "!" + access.member(), access.site(), scope);
        } else if (expression instanceof Expr.Invoke invoke) {
            return invoke(invoke, scope);
        } else if (expression instanceof Expr.FieldAccess access) {
            return new FieldRead(compile(access.target(), scope), access);
        } else if (expression instanceof Expr.Binary binary) {
            return OperatorCode.of(binary, compile(binary.left(), scope), compile(binary.right(), scope));
        } else if (expression instanceof Expr.If choice) {
            return choice(choice, scope);
        } else if (expression instanceof Expr.Lambda lambda) {
            return lambda(lambda, scope);
        } else if (expression instanceof Expr.Let let) {
            Names names = names(let.variables());
            Code[] variables = bindings(let.variables(), names, scope);
            Code body = compile(let.body(), new Scope(names, -1, let.variables(), scope));
            return frame -> body.run(enter(variables, frame));
        } else if (expression instanceof Expr.RecordOf record) {
            Names names = names(record.fields());
            Code[] fields = bindings(record.fields(), names, scope);
            return frame -> RecordValue.of(names, enter(fields, frame).slots);
        } else if (expression instanceof Expr.Try attempt) {
            return attempt(attempt, scope);
        }
        return placed(expression.site(), unplaced(expression, scope));
    }

    /** The less frequent expressions, whose errors are placed by a wrapper. */
    private Code unplaced(Expr expression, Scope scope) {
        if (expression instanceof Expr.ListOf list) {
            return list(list.items(), scope);
        } else if (expression instanceof Expr.Unary unary) {
            Code operand = compile(unary.operand(), scope);
            return frame -> Operators.apply(unary.operator(), operand.run(frame));
        } else if (expression instanceof Expr.Is is) {
            Code operand = compile(is.operand(), scope);
            return frame -> LogicalValue.of(is.type().accepts(operand.run(frame)));
        } else if (expression instanceof Expr.As as) {
            Code operand = compile(as.operand(), scope);
            return frame -> Operators.assertType(operand.run(frame), as.type());
        } else if (expression instanceof Expr.ItemAccess access) {
            Code target = compile(access.target(), scope);
            Code selector = compile(access.selector(), scope);
            return frame -> Accessors.item(target.run(frame), selector.run(frame), access.optional());
        } else if (expression instanceof Expr.Projection projection) {
            Code target = compile(projection.target(), scope);
            return frame -> {
                Value result = Accessors.project(target.run(frame), projection.fields(), projection.optional());
                result.createdAt(projection.site());
                return result;
            };
        } else if (expression instanceof Expr.Raise raise) {
            Code error = compile(raise.error(), scope);
            return frame -> {
                throw MError.raised(error.run(frame));
            };
        } else if (expression instanceof Expr.NotImplemented) {
            return frame -> {
                throw MError.expression("Not Implemented");
            };
        }
        return TypeCode.of(expression, part -> compile(part, scope));
    }

    private static Code placed(Site site, Code code) {
        return frame -> {
            try {
                return code.run(frame);
            } catch (MashupException e) {
                throw e.at(site);
            }
        };
    }

    private Code identifier(Expr.Identifier identifier, Scope scope) {
        Code local = scope.find(identifier.name(), identifier.inclusive());
        Code read =
                local != null ? local : global(globals.find(identifier), identifier.name(), identifier.site(), scope);
        // Only a definition can be part of a cycle, and this is where its error gets a place.
        return scope.defining() >= 0 && local != null ? placed(identifier.site(), read) : read;
    }

    private Code global(@Nullable Lazy value, String name, Site site, Scope scope) {
        if (value instanceof Value known) {
            return new Code.Constant(known);
        }
        if (value != null) {
            return placed(site, frame -> value.force());
        }
        globals.unknown(MError.expression("The name '" + name + "' wasn't recognized.")
                .advise(advice(name, scope))
                .at(site));
        return new Code.Constant(Value.NULL);
    }

    private String advice(String name, Scope scope) {
        List<String> known = scope.allNames();
        if (known.contains(name)) {
            return "A definition refers to itself as @" + name + ".";
        }
        if (name.equals("_")) {
            return "A bare [field] needs 'each' before it.";
        }
        known.addAll(globals.names());
        String near = Suggestions.didYouMean(name, known);
        String family = name.substring(0, name.indexOf('.') + 1);
        boolean mayBeConnector = name.matches("[A-Z]\\w*\\.[A-Z]\\w*")
                && known.stream().noneMatch(other -> other.startsWith(family))
                && (near.isEmpty() || name.endsWith(".Contents") || name.endsWith(".Database"));
        return mayBeConnector
                ? (near + " If it is a custom connector, put a plug-in that has it in " + PluginFolders.named() + ".")
                        .strip()
                : near;
    }

    private Code invoke(Expr.Invoke invoke, Scope scope) {
        return new Invocation(
                compile(invoke.function(), scope),
                invoke.arguments().stream()
                        .map(argument -> compile(argument, scope))
                        .toArray(Code[]::new),
                invoke.site());
    }

    private Code choice(Expr.If choice, Scope scope) {
        Code condition = compile(choice.condition(), scope);
        Code whenTrue = compile(choice.whenTrue(), scope);
        Code whenFalse = compile(choice.whenFalse(), scope);
        return frame -> {
            Value outcome = condition.run(frame);
            if (outcome instanceof LogicalValue logical) {
                return (logical.isTrue() ? whenTrue : whenFalse).run(frame);
            }
            throw MError.mismatch(outcome, "logical")
                    .advise(outcome.isNull() ? "Comparing with null gives null: test for null first." : "")
                    .at(choice.condition().site());
        };
    }

    private Code lambda(Expr.Lambda lambda, Scope scope) {
        List<TypeValue.Member> parameters = lambda.type().members();
        Names names = Names.of(parameters.stream().map(TypeValue.Member::name).toList());
        boolean typed =
                parameters.stream().anyMatch(parameter -> parameter.type().base() != Kind.ANY);
        Code body = compile(lambda.body(), new Scope(names, -1, List.of(), scope));
        CompiledClosure.Definition definition = new CompiledClosure.Definition(
                lambda,
                body,
                scope,
                globals,
                typed ? -1 : parameters.size(),
                lambda.type().inner(),
                hasOnlyOperators(lambda.body(), names));
        return frame -> new CompiledClosure(definition, frame);
    }

    private static boolean hasOnlyOperators(Expr expression, Names parameters) {
        if (expression instanceof Expr.Binary binary) {
            return hasOnlyOperators(binary.left(), parameters) && hasOnlyOperators(binary.right(), parameters);
        } else if (expression instanceof Expr.Unary unary) {
            return hasOnlyOperators(unary.operand(), parameters);
        }
        return expression instanceof Expr.Literal
                || (expression instanceof Expr.Identifier name && parameters.contains(name.name()));
    }

    private Code attempt(Expr.Try attempt, Scope scope) {
        Code guarded = compile(attempt.body(), scope);
        Code body = frame -> TableValue.withColumnsChecked(guarded.run(frame));
        Expr.Lambda syntax = attempt.handler();
        if (syntax == null) {
            return frame -> {
                try {
                    return RecordValue.of(SUCCESS, LogicalValue.FALSE, body.run(frame));
                } catch (MError error) {
                    return RecordValue.of(FAILURE, LogicalValue.TRUE, error.record());
                }
            };
        }
        Code handler = lambda(syntax, scope);
        boolean takesError = !syntax.type().members().isEmpty();
        return frame -> {
            try {
                return body.run(frame);
            } catch (MError error) {
                FunctionValue function = handler.run(frame).asFunction();
                return takesError ? function.invoke(error.record()) : function.invoke();
            }
        };
    }

    private static Names names(List<Expr.Binding> bindings) {
        return Names.of(bindings.stream().map(Expr.Binding::name).toList());
    }

    private Code[] bindings(List<Expr.Binding> bindings, Names names, Scope outer) {
        Code[] codes = new Code[bindings.size()];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = compile(bindings.get(i).value(), new Scope(names, i, bindings, outer));
        }
        return codes;
    }

    private static Frame enter(Code[] bindings, Frame outer) {
        Frame frame = new Frame(new Lazy[bindings.length], outer);
        for (int i = 0; i < bindings.length; i++) {
            frame.slots[i] = bindings[i].defer(frame);
        }
        return frame;
    }

    /** A list is the concatenation of its ranges and of the runs of plain items between them. */
    private Code list(List<Expr.Item> items, Scope scope) {
        List<Code> parts = new ArrayList<>();
        List<Code> run = new ArrayList<>();
        for (Expr.Item item : items) {
            Code first = compile(item.first(), scope);
            if (item.last() == null) {
                run.add(first);
            } else {
                if (!run.isEmpty()) {
                    parts.add(plainItems(run.toArray(Code[]::new)));
                    run.clear();
                }
                Code last = compile(item.last(), scope);
                parts.add(frame -> Operators.range(first.run(frame), last.run(frame)));
            }
        }
        if (!run.isEmpty() || parts.isEmpty()) {
            parts.add(plainItems(run.toArray(Code[]::new)));
        }
        if (parts.size() == 1) {
            return parts.get(0);
        }
        return frame -> parts.stream()
                .map(part -> part.run(frame).asList())
                .reduce(ListValue::concat)
                .orElseThrow();
    }

    private static Code plainItems(Code[] items) {
        return frame -> {
            Lazy[] deferred = new Lazy[items.length];
            for (int i = 0; i < items.length; i++) {
                deferred[i] = items[i].defer(frame);
            }
            return ListValue.of(deferred);
        };
    }
}
