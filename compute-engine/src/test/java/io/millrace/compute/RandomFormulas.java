package io.millrace.compute;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds expressions over a row. In a form, each $ with a sort's initial stands for an expression of that sort. */
final class RandomFormulas {
    private static final Pattern HOLE = Pattern.compile("\\$(\\w)");
    private static final Map<String, RandomData.Sort> HOLES = Map.ofEntries(
            Map.entry("T", RandomData.Sort.TEXT),
            Map.entry("G", RandomData.Sort.DIGITS),
            Map.entry("W", RandomData.Sort.WHOLE),
            Map.entry("E", RandomData.Sort.EXACT),
            Map.entry("N", RandomData.Sort.NUMBER),
            Map.entry("M", RandomData.Sort.MONEY),
            Map.entry("D", RandomData.Sort.DATE),
            Map.entry("A", RandomData.Sort.DATETIME),
            Map.entry("L", RandomData.Sort.LOGICAL),
            Map.entry("I", RandomData.Sort.LONG),
            Map.entry("C", RandomData.Sort.DECIMAL),
            Map.entry("K", RandomData.Sort.TICKS),
            Map.entry("H", RandomData.Sort.TIME),
            Map.entry("Z", RandomData.Sort.ZONED),
            Map.entry("U", RandomData.Sort.DURATION),
            Map.entry("B", RandomData.Sort.BINARY),
            Map.entry("S", RandomData.Sort.LIST),
            Map.entry("R", RandomData.Sort.RECORD),
            Map.entry("V", RandomData.Sort.TABLE),
            Map.entry("Y", RandomData.Sort.DAYS),
            Map.entry("X", RandomData.Sort.MIXED));

    private static final String FORMS = """
            T: Text.Upper($T) | Text.Lower($T) | Text.Proper($T) | Text.Trim($T) | Text.TrimEnd($T) | Text.Clean($T) | ($T & $T)
            T: Text.Start($T, 2) | Text.End($T, 1) | Text.Middle($T, 1, 2) | Text.Replace($T, "a", "--") | Text.PadStart($T, 4, "0")
            T: Text.Combine({$T, $T}, "-") | Text.BeforeDelimiter($T, "-") | Text.AfterDelimiter($T, "-", {0, RelativePosition.FromEnd})
            T: Text.AfterDelimiter($T, "-", 1) | Text.BetweenDelimiters($T, "-", "-") | (try Text.Split($T, "-"){1} otherwise "none")
            T: Text.From($W) | Text.From($E) | Text.From($L) | Text.From($D) | Date.ToText($D, "yyyy-MM") | Date.MonthName($D, "de-DE")
            T: Date.DayOfWeekName($D) | DateTime.ToText($A, "dd/MM/yy HH:mm") | (if $L = true then $T else $T) | ($T ?? $T)
            T: (try Text.Range($T, 1, 2) otherwise null) | Shout($T)
            G: Text.From($W) | ($G ?? "0")
            W: Text.Length($T) | Date.Year($D) | Date.Month($A) | Date.DayOfWeek($D, Day.Monday) | Date.WeekOfYear($D) | Time.Hour($A)
            W: Date.DayOfYear($D) | Date.QuarterOfYear($D) | Duration.Days($D - $D) | Number.Mod($W, 3) | Int64.From($E) | Number.Sign($E)
            W: (try Int64.From($G) otherwise -1) | (if $L <> false then $W else $W) | Date.WeekOfMonth($D)
            E: ($E + $W) | ($W - $E) | ($E * 2) | ($W / 4) | Number.Abs($E) | Number.Round($E) | Number.RoundDown($E) | Number.RoundUp($E)
            E: Number.IntegerDivide($W, 2) | (- $E) | ($E ?? 0) | (try Number.From($G) otherwise null) | (try (if $L then $E else 1) otherwise 2)
            N: ($N + $N) | ($N * $E) | ($N / $W) | ($M * $W) | ($N - $M) | Number.Round($N, 2) | Number.Abs($N) | (if $N > 0 = true then $N else $W)
            M: Currency.From($E) | Currency.From($W) | ($M ?? Currency.From($W))
            D: Date.AddDays($D, 3) | Date.AddMonths($D, 1) | Date.AddYears($D, -1) | Date.StartOfMonth($D) | Date.EndOfMonth($D) | Date.From($A)
            D: Date.StartOfWeek($D) | Date.EndOfWeek($D, Day.Monday) | Date.StartOfQuarter($D) | Date.From(Text.From($D)) | ($D + #duration(7, 0, 0, 0))
            D: (try #date(2023, $W, 29) otherwise null) | Date.FromText(Date.ToText($D, "dd.MM.yyyy"), "de-DE")
            A: DateTime.From($D) | Date.AddDays($A, -1) | Date.StartOfDay($A) | Date.StartOfMonth($A) | Date.AddMonths($A, 12)
            L: ($T = $T) | ($T <> "a") | ($T < $T) | ($T >= "a") | ($W = $E) | ($N > $N) | ($N = $N) | ($N <= 1) | ($M >= $E) | ($D < $D) | ($D = null)
            L: ($A >= #datetime(2024, 1, 31, 0, 0, 0)) | ($L and $L) | ($L or $L) | (not $L) | Text.Contains($T, "a") | Text.StartsWith($T, "a")
            L: Text.EndsWith($T, "B", Comparer.OrdinalIgnoreCase) | List.Contains({1, 2, null}, $W) | ($T is null) | ($W <> null)
            """;
    /** These raise for some rows. */
    private static final String RISKY = """
            T: (if $L then $T else "no") | Text.Range($T, 1, 1)
            W: Int64.From($G) | Int64.From($N) | Number.Mod($W, $W)
            E: Number.From($G)
            M: Currency.From($N)
            D: Date.AddDays($D, $W) | #date(2023, $W, 30)
            """;

    /** These read the values that a {@link RandomWorkspace} shares, or those that no plain column holds. */
    private static final String IN_WORKSPACE = """
            T: LookUp($W) | Facts[Texts]{0}? | Text.From($I) | Text.From($C) | Text.From($X) | Binary.ToText($B) | DateTime.ToText($K, "o")
            W: List.Count(Keys) | Keys{0}? | List.PositionOf(Keys, $W) | List.Count($S) | Table.RowCount($V) | Record.FieldCount($R)
            W: Duration.Days($U) | DateTimeZone.ZoneHours($Z) | List.Count(Facts[Texts]) | Time.Hour($H)
            E: Facts[Most] | List.Sum(Keys)
            N: ($C * 2) | ($C + $I) | Duration.TotalHours($U) | Time.Second($K)
            D: Date.From($K) | Date.From($Y)
            L: List.Contains(Keys, $W) | ($X = 1) | ($X is text) | ($U > $U) | ($C = $C) | ($C > 1.5) | ($C < $I) | ($I = $I) | ($Y is date) | ($S = $S)
            L: ($K < #datetime(2024, 2, 1, 0, 0, 0)) | ($K >= #datetime(2024, 1, 31, 0, 0, 0)) | ($K > #datetime(2024, 1, 31, 0, 0, 0)) | ($K = $K)
            L: ($K <= #datetime(2024, 1, 31, 0, 0, 0)) | ($K = null) | ($H < #time(23, 59, 59.999999)) | ($Z < $Z) | ($C = $N)
            K: Date.EndOfDay($A) | ($K ?? $A)
            U: ($D - $D) | ($U + $U) | ($K - $A)
            S: {$X, $U} | Text.Split($T ?? "", "-") | List.FirstN(Keys, 2)
            R: [a = $K, b = $C] | Value.Metadata($X)
            Y: (if $L = true then $D else $A)
            X: (if $L = true then $W else $T) | ($X ?? $U) | $R[a]?
            """;

    private boolean inWorkspace;
    private final Random random;
    private final RandomData data;

    RandomFormulas(Random random) {
        this.random = random;
        this.data = new RandomData(random);
    }

    void inWorkspace() {
        inWorkspace = true;
    }

    String of(RandomData.Sort sort, List<RandomData.Column> columns, int depth) {
        boolean odd = inWorkspace && (!RandomData.Sort.PLAIN.contains(sort) || random.nextInt(5) == 0);
        List<String> forms = formsOf(odd ? IN_WORKSPACE : random.nextInt(25) == 0 ? RISKY : FORMS, sort);
        if (depth == 0 || forms.isEmpty()) {
            List<RandomData.Column> fitting =
                    columns.stream().filter(column -> column.sort() == sort).toList();
            return fitting.isEmpty() || random.nextInt(10) == 0
                    ? "(" + data.oneOf(sort.usual) + ")"
                    : "[" + data.oneOf(fitting).name() + "]";
        }
        return HOLE.matcher(data.oneOf(forms))
                .replaceAll(
                        hole -> Matcher.quoteReplacement(of(HOLES.get(hole.group(1)), columns, random.nextInt(depth))));
    }

    private static List<String> formsOf(String table, RandomData.Sort sort) {
        return table.lines()
                .filter(line -> HOLES.get(line.substring(0, 1)) == sort)
                .flatMap(line -> Stream.of(line.substring(3).split(" \\| ")))
                .toList();
    }
}
