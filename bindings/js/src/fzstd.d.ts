// The build copies the fzstd package here, so that a page needs no import map.
export { decompress } from "fzstd";
