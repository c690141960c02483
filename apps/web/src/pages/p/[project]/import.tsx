export { ImportPage as default } from "../../../importing/import-page.tsx";
