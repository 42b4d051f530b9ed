import { demoIntercomData } from "../../src/demo/intercom/index.ts";

/** The demo's Intercom, with a second customer whom "Acme" could mean. */
export function twoAcmes() {
  const intercom = demoIntercomData();
  intercom.companies.push({ id: "6720b7f09a1d4c3e8b5fa299", name: "Acme EU", custom_attributes: {} });
  intercom.contacts.push({
    id: "6720c1a4e5b3f2a9d0c4e199",
    name: "Eva Roth",
    email: "finance@acme-eu.example",
    custom_attributes: { stripe_customer_id: "cus_Ny52gQpAcme05" },
    companyIds: ["6720b7f09a1d4c3e8b5fa299"],
  });
  return intercom;
}
