{ Finding, completing and splitting paths. }

{ Takes what comes before the next separator off a list. }
function TakeItem(var List: string; Separator: Char): string;
var
  Finish: Integer;
begin
  Finish := Pos(Separator, List);
  if Finish = 0 then Finish := Length(List) + 1;
  TakeItem := Copy(List, 1, Finish - 1);
  Delete(List, 1, Finish);
end;

{ Looks in the current folder, and then in each of a list with semicolons between. }
function FSearch(Path: PathStr; DirList: string): PathStr;
var
  Regs: Registers;
  Folder, Chars: string;
begin
  Folder := '';
  repeat
    FSearch := Folder + Path;
    Chars := Folder + Path + #0;
    Regs.DS := Seg(Chars);
    Regs.DX := Ofs(Chars[1]);
    Call($4300, Regs);
    if (Regs.Flags and FCarry = 0) and (Regs.CX and (Directory + VolumeID) = 0) then Exit;
    if DirList = '' then Break;
    Folder := TakeItem(DirList, ';');
    if (Folder <> '') and not (Folder[Length(Folder)] in [':', '\']) then Folder := Folder + '\';
  until False;
  FSearch := '';
end;

function UpperCase(S: string): string;
var
  Index: Integer;
begin
  for Index := 1 to Length(S) do S[Index] := UpCase(S[Index]);
  UpperCase := S;
end;

{ The whole path, in upper case, with its drive and without "." or "..". }
function FExpand(Path: PathStr): PathStr;
var
  Whole, Rest, Part: string;
  Drive: Byte;
begin
  Rest := UpperCase(Path);
  Drive := 0;
  if Pos(':', Rest) = 2 then
  begin
    Drive := Ord(Rest[1]) - Ord('A') + 1;
    Delete(Rest, 1, 2);
  end;
  GetDir(Drive, Whole);
  if (Pos('\', Rest) = 1) or (Length(Whole) = 3) then Whole[0] := #2;
  while Rest <> '' do
  begin
    Part := TakeItem(Rest, '\');
    if (Part = '..') and (Length(Whole) > 2) then
      repeat
        Dec(Whole[0]);
      until Whole[Length(Whole) + 1] = '\'
    else if (Part <> '') and (Part <> '.') and (Part <> '..') then
      Whole := Whole + '\' + Part;
  end;
  if (Length(Whole) = 2) or (Path = '') or (Path[Length(Path)] in [':', '\']) then Whole := Whole + '\';
  FExpand := Whole;
end;

procedure FSplit(Path: PathStr; var Dir: DirStr; var Name: NameStr; var Ext: ExtStr);
var
  Last: Integer;
begin
  Last := Length(Path);
  while (Last > 0) and not (Path[Last] in [':', '\']) do Dec(Last);
  Dir := Copy(Path, 1, Last);
  Delete(Path, 1, Last);
  Last := Pos('.', Path + '.') - 1;
  Name := Copy(Path, 1, Last);
  Ext := Copy(Path, Last + 1, 255);
end;
