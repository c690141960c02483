export { CasesPage as default } from "../../../trials/cases-page.tsx";
