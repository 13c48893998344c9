package io.millrace.mashup.syntax;

import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.Site;
import java.util.List;
import java.util.Optional;

/** A section document: the queries of one dataflow. */
public record Section(String name, RecordValue attributes, List<Member> members) {
    /** @param site the member's name */
    public record Member(String name, boolean shared, RecordValue attributes, Expr value, Site site) {}

    public Optional<Member> member(String memberName) {
        return members.stream()
                .filter(member -> member.name().equals(memberName))
                .findFirst();
    }
}
