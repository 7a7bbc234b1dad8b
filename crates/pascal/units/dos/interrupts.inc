{ Calling interrupts, and their vectors. }

{ The stack is made to look as after an INT, with the handler's address on top for a far return to jump to. }
procedure Intr(IntNo: Byte; var Regs: Registers); assembler;
asm
        push    ds
        push    bp
        pushf
        push    cs
        mov     ax, offset @back
        push    ax
        xor     bx, bx
        mov     es, bx
        mov     bl, IntNo
        add     bx, bx
        add     bx, bx
        push    word ptr es:[bx + 2]
        push    word ptr es:[bx]
        lds     si, Regs
        mov     ax, [si].Registers.&AX
        mov     bx, [si].Registers.&BX
        mov     cx, [si].Registers.&CX
        mov     dx, [si].Registers.&DX
        mov     bp, [si].Registers.&BP
        mov     di, [si].Registers.&DI
        mov     es, [si].Registers.&ES
        push    [si].Registers.&DS
        mov     si, [si].Registers.&SI
        pop     ds
        cli
        retf
@back:  pushf                           { in the order of the record, from its end }
        push    es
        push    ds
        push    di
        push    si
        push    bp
        push    dx
        push    cx
        push    bx
        push    ax
        mov     bp, sp
        mov     bp, [bp + type Registers]
        les     di, Regs
        mov     cx, type Registers / 2
        cld
@store: pop     ax
        stosw
        loop    @store
        pop     bp
        pop     ds
end;

procedure MsDos(var Regs: Registers);
begin
  Intr($21, Regs);
end;

procedure Call(Service: Word; var Regs: Registers);
begin
  Regs.AX := Service;
  MsDos(Regs);
end;

{ The same, for a function that can fail, with DS:DX pointing to Data. }
procedure CallChecked(Service: Word; const Data; var Regs: Registers);
begin
  Regs.DS := Seg(Data);
  Regs.DX := Ofs(Data);
  Call(Service, Regs);
  if Regs.Flags and FCarry = 0 then DosError := 0 else DosError := Regs.AX;
end;

procedure GetIntVec(IntNo: Byte; var Vector: Pointer);
var
  Regs: Registers;
begin
  Call($3500 + IntNo, Regs);
  Vector := Ptr(Regs.ES, Regs.BX);
end;

procedure SetIntVec(IntNo: Byte; Vector: Pointer);
var
  Regs: Registers;
begin
  Regs.DS := Seg(Vector^);
  Regs.DX := Ofs(Vector^);
  Call($2500 + IntNo, Regs);
end;

{ Exchanges the program's handlers with those that it found, before and after running another. }
procedure SwapVectors;

  procedure Exchange(IntNo: Byte; var Saved: Pointer);
  var
    Present: Pointer;
  begin
    GetIntVec(IntNo, Present);
    SetIntVec(IntNo, Saved);
    Saved := Present;
  end;

begin
  Exchange($00, SaveInt00);
  Exchange($02, SaveInt02);
  Exchange($1B, SaveInt1B);
  Exchange($23, SaveInt23);
  Exchange($24, SaveInt24);
  Exchange($75, SaveInt75);
end;
