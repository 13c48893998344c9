import { Plus, X } from "lucide-react";
import { useState } from "react";
import type { Field } from "../api/streams";
import { isNumeric } from "../grid/cells";
import { Button, IconButton } from "../ui/Button";
import { AreaField, CheckField, SelectField, TextField } from "../ui/fields";
import { type Condition, objection, readConditions, takesValue, testsFor, typeOf, writeConditions } from "./conditions";
import { namesOf } from "./forms";

interface Props {
  expression: string;
  onChange: (expression: string) => void;
  fields: readonly Field[];
}

export function FilterForm({ expression, onChange, fields }: Props) {
  const [asText, setAsText] = useState(false);
  // Conditions that are half typed have no M, so they are held here and the filter stays as it was.
  const [unfinished, setUnfinished] = useState<{ over: string; conditions: Condition[] }>();
  const conditions = unfinished?.over === expression ? unfinished.conditions : readConditions(expression, fields);

  function change(next: Condition[]) {
    const whole = !next.some((condition) => objection(condition, fields));
    setUnfinished(whole ? undefined : { over: expression, conditions: next });
    if (whole) onChange(writeConditions(next, fields));
  }

  const fresh = (field: string): Condition => ({
    field,
    test: "=",
    value: isNumeric(typeOf(fields, field)) ? "0" : "",
  });

  return (
    <>
      {conditions && !asText ? (
        <fieldset className="stack tight">
          <legend>Keep events where</legend>
          {conditions.map((condition, i) => {
            const set = (changed: Condition) => change(conditions.with(i, changed));
            return (
              <div key={i} className="stack tight">
                {i > 0 && <span className="hint">and</span>}
                <div className="row">
                  <SelectField
                    bare
                    label={`Field of condition ${i + 1}`}
                    options={namesOf(fields)}
                    value={condition.field}
                    onChange={(field) => set(fresh(field))}
                  />
                  <SelectField
                    bare
                    label={`Test of condition ${i + 1}`}
                    options={testsFor(typeOf(fields, condition.field))}
                    value={condition.test}
                    onChange={(test) => set({ ...condition, test })}
                  />
                  <IconButton
                    label={`Remove condition ${i + 1}`}
                    icon={X}
                    onClick={() => change(conditions.toSpliced(i, 1))}
                  />
                </div>
                {takesValue(condition.test) && (
                  <TextField
                    bare
                    label={`Value of condition ${i + 1}`}
                    value={condition.value}
                    error={objection(condition, fields)}
                    onChange={(value) => set({ ...condition, value })}
                  />
                )}
              </div>
            );
          })}
          <Button
            look="quiet"
            icon={Plus}
            disabled={fields.length === 0}
            onClick={() => change([...conditions, fresh(fields[0]?.name ?? "")])}
          >
            Add condition
          </Button>
        </fieldset>
      ) : (
        <AreaField
          label="Keep events where"
          value={expression}
          onChange={(typed) => {
            setAsText(true);
            onChange(typed);
          }}
          hint={'An M expression, such as [toll] > 0 or [state] = "NY".'}
        />
      )}
      {conditions && <CheckField label="Write it in M" checked={asText} onChange={setAsText} />}
    </>
  );
}
