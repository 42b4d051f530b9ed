export { buildCustomer, buildDiscount, buildPrice, buildSubscription, unixTime } from "./catalog.ts";
export { buildInvoice, type InvoiceSpec, type LineSpec } from "./invoice.ts";
export { startStripe, type StripeData } from "./server.ts";
export { demoStripeData } from "./story.ts";
export { deskStripeData } from "./desk.ts";
