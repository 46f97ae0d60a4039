import { Session } from '../session.js';

/** Changing one mailbox on one connection. */
export class ChangeSession extends Session {}
