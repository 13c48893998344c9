import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { type Mapping, renamed, without } from "../code/values";
import { Button, IconButton } from "./Button";
import { NameField, SelectField } from "./fields";
import { freeName } from "./format";

interface EntriesProps {
  legend: string;
  /** What one entry is called, such as "field". */
  noun: string;
  entries: Mapping;
  onChange: (entries: Mapping) => void;
  blank: unknown;
  /** If given, names are chosen from these and not typed. */
  names?: readonly string[];
  beside?: (name: string, value: unknown, set: (value: unknown) => void) => ReactNode;
  below?: EntriesProps["beside"];
}

/** Edits a mapping, with a row for each name. */
export function Entries({ legend, noun, entries, onChange, blank, names, beside, below }: EntriesProps) {
  const taken = Object.keys(entries);
  const free = names?.filter((name) => !taken.includes(name));
  const next = free ? free[0] : freeName(noun, taken);
  return (
    <fieldset className="stack tight">
      <legend>{legend}</legend>
      {Object.entries(entries).map(([name, value], i) => {
        const set = (changed: unknown) => onChange({ ...entries, [name]: changed });
        const naming = {
          bare: true,
          label: `Name of ${noun} ${i + 1}`,
          value: name,
          onChange: (to: string) => onChange(renamed(entries, name, to)),
        };
        return (
          <div key={i} className="stack tight">
            <div className="row" style={{ alignItems: "flex-start", gap: 6 }}>
              {free ? <SelectField {...naming} options={[name, ...free]} /> : <NameField {...naming} taken={taken} />}
              {beside?.(name, value, set)}
              <IconButton
                label={`Remove the ${noun} ${name}`}
                icon={X}
                onClick={() => onChange(without(entries, name))}
              />
            </div>
            {below?.(name, value, set)}
          </div>
        );
      })}
      <Button
        look="quiet"
        icon={Plus}
        disabled={next === undefined}
        onClick={() => onChange({ ...entries, [next ?? noun]: blank })}
      >
        Add {noun}
      </Button>
    </fieldset>
  );
}
