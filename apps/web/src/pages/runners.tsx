export { RunnersPage as default } from "../runners/runners-page.tsx";
