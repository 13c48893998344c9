package io.millrace.orchestrator;

import io.millrace.mashup.value.DateValue;
import io.millrace.mashup.value.Literals;
import io.millrace.mashup.value.Value;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A source of orders that changes at random, and the rows that an incremental entity should hold of it. */
final class HistoryModel {
    /** @param at null for an order with no date */
    record Order(int id, LocalDate at, LocalDate changed, int amount, int customer) {}

    private final Random random;
    private final boolean keyed;
    private final Map<Integer, Order> source = new TreeMap<>();
    private final Map<Integer, Order> held = new TreeMap<>();
    private final int[] rates = {1, 2, 3};
    private LocalDate purgedBefore = LocalDate.MIN;
    private int serial;

    HistoryModel(Random random, boolean keyed) {
        this.random = random;
        this.keyed = keyed;
    }

    /** Removes old rows from the source, which must stay stored. With a key, also single rows of a day. */
    void purge(LocalDate before, LocalDate closedBefore) {
        purgedBefore = before.isAfter(purgedBefore) ? before : purgedBefore;
        source.values()
                .removeIf(order -> order.at() != null
                        && (order.at().isBefore(purgedBefore)
                                || (keyed && order.at().isBefore(closedBefore) && random.nextInt(8) == 0)));
    }

    /**
     * Inserts, edits, moves and deletes rows.
     *
     * @param recent the start of the refresh range. Only there is a deletion seen, or without a key a move
     */
    void change(int changes, LocalDate oldest, LocalDate recent, LocalDate today) {
        LocalDate from = keyed || oldest.isAfter(purgedBefore) ? oldest : purgedBefore;
        for (int i = 0; i < changes; i++) {
            List<Order> all = List.copyOf(source.values());
            Order order = all.isEmpty() ? null : all.get(random.nextInt(all.size()));
            int kind = order == null ? 0 : random.nextInt(5);
            boolean isRecent = order != null && isFrom(held.getOrDefault(order.id(), order), recent);
            if (kind < 2) {
                serial++;
                put(new Order(serial, someDay(from, recent, today), today, serial, random.nextInt(rates.length)));
            } else if (kind == 2 && isRecent) {
                source.remove(order.id());
                held.remove(order.id());
            } else {
                boolean moves = kind == 3 && (keyed || isRecent);
                LocalDate at = moves ? someDay(from, recent, today) : order.at();
                put(new Order(order.id(), at, today, ++serial, order.customer()));
            }
        }
        if (random.nextInt(3) == 0) {
            rates[random.nextInt(rates.length)] = ++serial;
        }
    }

    private void put(Order order) {
        source.put(order.id(), order);
    }

    private static boolean isFrom(Order order, LocalDate day) {
        return order.at() == null || !order.at().isBefore(day);
    }

    /** Old days are few, so that several rows share each. */
    private LocalDate someDay(LocalDate oldest, LocalDate recent, LocalDate today) {
        LocalDate old = oldest.plusDays(random.nextLong(1 + Math.max(0, ChronoUnit.DAYS.between(oldest, today))));
        return switch (random.nextInt(8)) {
            case 0 -> null;
            case 1 -> today.plusDays(1 + random.nextInt(70));
            case 2, 3 -> recent.plusDays(random.nextLong(1 + ChronoUnit.DAYS.between(recent, today)));
            default -> old.withDayOfMonth(1).isBefore(oldest) ? old : old.withDayOfMonth(1);
        };
    }

    /** Takes the source's rows, as a refresh should whose store window starts on some day. */
    void refreshed(LocalDate windowStart) {
        held.putAll(source);
        held.values().removeIf(order -> !isFrom(order, windowStart));
    }

    String ordersCsv() {
        return source.values().stream()
                .map(order -> order.id() + "," + Objects.toString(order.at(), "") + "," + order.changed() + ","
                        + order.amount() + "," + order.customer() + ",\n")
                .collect(Collectors.joining("", "Id,At,Changed,Amount,Customer,Unused\n", ""));
    }

    String ratesCsv() {
        return IntStream.range(0, rates.length)
                .mapToObj(customer -> customer + "," + rates[customer] + "\n")
                .collect(Collectors.joining("", "Customer,Rate\n", ""));
    }

    /** The id, date and amount of each held row, by id. */
    List<String> orders() {
        return held.values().stream()
                .map(order -> order.id() + " " + literal(order.at()) + " " + order.amount())
                .toList();
    }

    /** The id of each held row, and its amount at its customer's rate with a fee. */
    List<String> priced(int fee) {
        return held.values().stream()
                .map(order -> order.id() + " " + (order.amount() * rates[order.customer()] + fee))
                .toList();
    }

    /** Each day that has rows, and the sum of their amounts. */
    List<String> daily() {
        return held.values().stream()
                .collect(Collectors.groupingBy(order -> literal(order.at()), Collectors.summingInt(Order::amount)))
                .entrySet()
                .stream()
                .map(day -> day.getKey() + " " + day.getValue())
                .toList();
    }

    private static String literal(LocalDate day) {
        return Literals.write(day == null ? Value.NULL : DateValue.of(day));
    }
}
