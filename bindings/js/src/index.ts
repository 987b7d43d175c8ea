export type { Commands } from "./commands.js";
export { component } from "./component.js";
export type {
  AnyComponent,
  Component,
  ComponentOptions,
  Field,
  Fields,
  Given,
  Place,
  Schema,
  Value,
} from "./component.js";
export { type ErrorKind, WeftError } from "./error.js";
export type { Entity, Scalar } from "./scalars.js";
export { Schedule, type System, system } from "./schedule.js";
export type { Snapshot } from "./snapshot.js";
export {
  added,
  changed,
  commands,
  delayed,
  emit,
  events,
  has,
  lookup,
  maybe,
  resource,
  without,
  write,
} from "./terms.js";
export type {
  Column,
  Columns,
  Page,
  ReadonlyColumn,
  Row,
  RowContext,
  Term,
  Terms,
} from "./terms.js";
export { type LoadOptions, World, type WorldOptions } from "./world.js";
