import { nanoid } from "nanoid";

nanoid();
