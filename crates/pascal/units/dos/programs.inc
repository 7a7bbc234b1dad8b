{ The environment, running another program, and staying in memory. }

{ The environment's variables follow each other, each with a zero after it, until an empty one. }
function EnvStr(Index: Integer): string;
var
  Next: PChar;
  S: string;
begin
  S := '';
  Next := Ptr(MemW[PrefixSeg:$2C], 0);
  while (Index > 0) and (Next^ <> #0) do
  begin
    repeat
      if Index = 1 then S := S + Next^;
      Inc(Next);
    until Next^ = #0;
    Inc(Next);
    Dec(Index);
  end;
  EnvStr := S;
end;

function EnvCount: Integer;
var
  Count: Integer;
begin
  Count := 0;
  while EnvStr(Count + 1) <> '' do Inc(Count);
  EnvCount := Count;
end;

function GetEnv(EnvVar: string): string;
var
  Index: Integer;
  Setting: string;
begin
  GetEnv := '';
  for Index := EnvCount downto 1 do
  begin
    Setting := EnvStr(Index);
    if TakeItem(Setting, '=') = UpperCase(EnvVar) then GetEnv := Setting;
  end;
end;

{ The heap has to leave room for the other program: see the directive $M. }
procedure Exec(Path: PathStr; ComLine: ComStr);
var
  Regs: Registers;
  Chars, Tail: string;
  Block: record
    Environment: Word;
    CommandTail, FirstFcb, SecondFcb: Pointer;
  end;
begin
  Chars := Path + #0;
  Tail := ComLine + ^M;
  Dec(Tail[0]);
  Block.Environment := 0;
  Block.CommandTail := @Tail;
  Block.FirstFcb := Ptr(PrefixSeg, $5C);
  Block.SecondFcb := Ptr(PrefixSeg, $6C);
  Regs.ES := Seg(Block);
  Regs.BX := Ofs(Block);
  CallChecked($4B00, Chars[1], Regs);
end;

function DosExitCode: Word;
var
  Regs: Registers;
begin
  Call($4D00, Regs);
  DosExitCode := Regs.AX;
end;

{ Ends the program, and leaves it in memory up to the end of its heap. }
procedure Keep(ExitCode: Word);
var
  Regs: Registers;
begin
  Regs.DX := Seg(HeapEnd^) - PrefixSeg;
  Call($3100 + Lo(ExitCode), Regs);
end;
