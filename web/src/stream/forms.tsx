import type { Field } from "../api/streams";
import { type Mapping, text, without } from "../code/values";
import { SelectField, TextField } from "../ui/fields";
import type { Setting } from "./kinds";

export interface FormProps {
  settings: Mapping;
  onChange: (settings: Mapping) => void;
  /** The fields that reach the card. */
  fields: readonly Field[];
}

export const FIELD_TYPES = [
  "text",
  "int",
  "float",
  "decimal",
  "bool",
  "datetime",
  "date",
  "time",
  "duration",
  "list",
  "record",
];

export const namesOf = (fields: readonly Field[]) => fields.map((field) => field.name);

/** A setting that is empty is left out, so that the file stays short. */
export function withSetting(settings: Mapping, key: string, value: unknown): Mapping {
  const empty = value === "" || value == null || (typeof value === "object" && Object.keys(value).length === 0);
  return empty ? without(settings, key) : { ...settings, [key]: value };
}

/** The first option of a setting is its default. */
export function SettingFields({ list, settings, onChange }: Omit<FormProps, "fields"> & { list: readonly Setting[] }) {
  return list.map(({ key, options, ...rest }) => {
    const value = text(settings[key]);
    return options ? (
      <SelectField
        key={key}
        {...rest}
        options={options}
        value={value || (options[0] ?? "")}
        onChange={(chosen) =>
          onChange(withSetting(settings, key, chosen === options[0] ? "" : chosen === "true" || chosen))
        }
      />
    ) : (
      <TextField key={key} {...rest} value={value} onChange={(typed) => onChange(withSetting(settings, key, typed))} />
    );
  });
}
