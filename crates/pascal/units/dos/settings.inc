{ DOS's version, its clock and its switches. }

function DosVersion: Word;
var
  Regs: Registers;
begin
  Call($3000, Regs);
  DosVersion := Regs.AX;
end;

procedure GetDate(var Year, Month, Day, DayOfWeek: Word);
var
  Regs: Registers;
begin
  Call($2A00, Regs);
  Year := Regs.CX;
  Month := Regs.DH;
  Day := Regs.DL;
  DayOfWeek := Regs.AL;
end;

procedure SetDate(Year, Month, Day: Word);
var
  Regs: Registers;
begin
  Regs.CX := Year;
  Regs.DH := Month;
  Regs.DL := Day;
  Call($2B00, Regs);
end;

procedure GetTime(var Hour, Minute, Second, Sec100: Word);
var
  Regs: Registers;
begin
  Call($2C00, Regs);
  Hour := Regs.CH;
  Minute := Regs.CL;
  Second := Regs.DH;
  Sec100 := Regs.DL;
end;

procedure SetTime(Hour, Minute, Second, Sec100: Word);
var
  Regs: Registers;
begin
  Regs.CH := Hour;
  Regs.CL := Minute;
  Regs.DH := Second;
  Regs.DL := Sec100;
  Call($2D00, Regs);
end;

procedure GetCBreak(var Break: Boolean);
var
  Regs: Registers;
begin
  Call($3300, Regs);
  Break := Regs.DL <> 0;
end;

procedure SetCBreak(Break: Boolean);
var
  Regs: Registers;
begin
  Regs.DL := Ord(Break);
  Call($3301, Regs);
end;

procedure GetVerify(var Verify: Boolean);
var
  Regs: Registers;
begin
  Call($5400, Regs);
  Verify := Regs.AL <> 0;
end;

procedure SetVerify(Verify: Boolean);
var
  Regs: Registers;
begin
  Call($2E00 + Ord(Verify), Regs);
end;
