{ A drive's room, a file's attributes and time, and searches of a folder. }

{ The bytes that are free, or else all of them, or -1 if there is no such drive. }
function DiskBytes(Drive: Byte; OnlyFree: Boolean): Longint;
var
  Regs: Registers;
begin
  Regs.DL := Drive;
  Call($3600, Regs);
  if OnlyFree then Regs.DX := Regs.BX;
  if Regs.AX = $FFFF then DiskBytes := -1 else DiskBytes := Longint(Regs.AX) * Regs.CX * Regs.DX;
end;

function DiskFree(Drive: Byte): Longint;
begin
  DiskFree := DiskBytes(Drive, True);
end;

function DiskSize(Drive: Byte): Longint;
begin
  DiskSize := DiskBytes(Drive, False);
end;

procedure GetFAttr(var F; var Attr: Word);
var
  Regs: Registers;
begin
  CallChecked($4300, FileRec(F).Name, Regs);
  if DosError = 0 then Attr := Regs.CX else Attr := 0;
end;

procedure SetFAttr(var F; Attr: Word);
var
  Regs: Registers;
begin
  Regs.CX := Attr;
  CallChecked($4301, FileRec(F).Name, Regs);
end;

procedure GetFTime(var F; var Time: Longint);
var
  Regs: Registers;
begin
  Regs.BX := FileRec(F).Handle;
  CallChecked($5700, F, Regs);
  if DosError = 0 then Time := Longint(Regs.DX) shl 16 + Regs.CX else Time := 0;
end;

procedure SetFTime(var F; Time: Longint);
var
  Regs: Registers;
begin
  Regs.BX := FileRec(F).Handle;
  Regs.CX := Word(Time);
  { The date goes in DX, as if it were an offset. }
  CallChecked($5701, Mem[0:Time shr 16], Regs);
end;

procedure UnpackTime(Time: Longint; var T: DateTime);
begin
  T.Year := Time shr 25 + 1980;
  T.Month := Time shr 21 and 15;
  T.Day := Time shr 16 and 31;
  T.Hour := Time shr 11 and 31;
  T.Min := Time shr 5 and 63;
  T.Sec := Time and 31 * 2;
end;

procedure PackTime(var T: DateTime; var Time: Longint);
begin
  with T do Time := Longint((Year - 1980) shl 9 + Month shl 5 + Day) shl 16 + (Hour shl 11 + Min shl 5 + Sec div 2);
end;

{ DOS fills the record in, with a name that ends in a zero. }
procedure Search(Service: Word; Path: PathStr; Attr: Word; var F: SearchRec);
var
  Regs: Registers;
  Chars: string;
  Count: Byte;
begin
  CallChecked($1A00, F, Regs);
  Chars := Path + #0;
  Regs.CX := Attr;
  CallChecked(Service, Chars[1], Regs);
  if DosError <> 0 then Exit;
  Count := 0;
  while F.Name[Count] <> #0 do Inc(Count);
  Move(F.Name[0], F.Name[1], Count);
  F.Name[0] := Chr(Count);
end;

procedure FindFirst(Path: PathStr; Attr: Word; var F: SearchRec);
begin
  Search($4E00, Path, Attr, F);
end;

procedure FindNext(var F: SearchRec);
begin
  Search($4F00, '', 0, F);
end;
